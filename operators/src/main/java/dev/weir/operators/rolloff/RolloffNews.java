package dev.weir.operators.rolloff;

import static java.util.Objects.requireNonNull;

import dev.weir.model.catalog.ReadBack;
import dev.weir.model.ledger.LedgerEvent;
import dev.weir.model.rolloff.StandingChange;
import dev.weir.model.rolloff.Tally;
import dev.weir.model.workflow.CollectionId;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/** What a collection's executions learn: exactly one of a change of standing, a change of count, or one of their steps. */
public record RolloffNews(
        @Nullable StandingChange change,
        @Nullable Tally tally,
        @Nullable LedgerEvent step) {

    public static RolloffNews of(StandingChange change) {
        return new RolloffNews(change, null, null);
    }

    public static RolloffNews of(Tally tally) {
        return new RolloffNews(null, tally, null);
    }

    public static void from(ReadBack row, Collector<RolloffNews> out) {
        LedgerEvent event = row.event();
        if (event != null && event.collection() != null && event.operationId() != null && event.notice() == null) {
            out.collect(new RolloffNews(null, null, event));
        }
    }

    public String key() {
        return collection().flat();
    }

    CollectionId collection() {
        if (change != null) {
            return change.either().key().collectionId();
        }
        return tally != null
                ? tally.collection()
                : requireNonNull(requireNonNull(step).collection());
    }
}
