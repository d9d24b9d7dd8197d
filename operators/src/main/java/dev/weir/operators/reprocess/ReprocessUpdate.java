package dev.weir.operators.reprocess;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import dev.weir.model.alarm.HealthReport;
import dev.weir.model.catalog.ReadBack;
import dev.weir.model.ledger.EventType;
import dev.weir.model.ledger.LedgerEvent;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/** The input of {@link ReprocessOperator}: a row of the ledger that may concern it, or a link's report. */
public record ReprocessUpdate(@Nullable LedgerEvent event, HealthReport.@Nullable Link link) {
    private static final ImmutableSet<EventType> CONCERNING = Sets.immutableEnumSet(
            EventType.REPROCESS_REQUESTED,
            EventType.REPROCESSED,
            EventType.REQUEST_FAILED,
            EventType.REQUEST_CANCELLED);

    public static void from(ReadBack row, Collector<ReprocessUpdate> out) {
        if (row.event() != null && CONCERNING.contains(row.event().type())) {
            out.collect(new ReprocessUpdate(row.event(), null));
        }
    }

    public static ReprocessUpdate of(HealthReport report) {
        return new ReprocessUpdate(null, report.link());
    }
}
