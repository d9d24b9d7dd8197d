package dev.weir.app.verify;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.weir.app.operation.Requests;
import dev.weir.model.ledger.EventType;
import dev.weir.model.ledger.LedgerEvent;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Mends a few findings of one store, and records what came of them in one commit. */
final class Repair {
    static final int BATCH = 500;

    /** How old a reading of the catalog may be when an object takes its place. */
    private static final Duration FRESH = Duration.ofSeconds(2);

    private final Place place;
    private final List<Finding> findings;
    private final Inventory inventory;
    private final Mender mender;
    private final Clock clock;
    private Function<Expected, Set<Expected>> kin = object -> Set.of();
    private Instant readAt = Instant.MIN;

    Repair(Place place, List<Finding> findings, Inventory inventory, Mender mender, Clock clock) {
        this.place = place;
        this.findings = findings;
        this.inventory = inventory;
        this.mender = mender;
        this.clock = clock;
    }

    /** Leaves out what the job has been ordered to delete in the meantime. */
    List<Finding> run(Requests ledger, Progress progress) throws IOException {
        read();
        Map<Finding, Set<Expected>> tried = new LinkedHashMap<>();
        for (Finding finding : findings) {
            Expected object = requireNonNull(finding.object());
            if (isWanted(object)) {
                Set<Expected> sources = kin.apply(object);
                Finding ended = finding.kind() == Finding.Kind.FOUND
                        ? finding.ended(Finding.Outcome.REPAIRED, "whole, and recorded as stored again")
                        : mender.mend(finding, place, object, sources, () -> requireWanted(object));
                tried.put(ended, sources);
            }
            progress.advance();
        }
        read();
        List<Finding> results = new ArrayList<>();
        List<LedgerEvent> events = new ArrayList<>();
        tried.forEach((ended, sources) -> {
            Expected object = requireNonNull(ended.object());
            if (!isWanted(object)) {
                return;
            }
            // A loss is certain only if the job has made or moved no copy while the others were tried.
            Finding result = ended.outcome() == Finding.Outcome.REPAIRED || sources.equals(kin.apply(object))
                    ? ended
                    : ended.ended(Finding.Outcome.NOT_REPAIRED, "the job changed its copies meanwhile; repair again");
            results.add(result);
            for (EventType type : eventsOf(result)) {
                events.add(object.event(type, place, reasonOf(result), ledger.now())
                        .by(ledger.actor()));
            }
        });
        ledger.commit(events);
        return results;
    }

    /** The job stops trying to move a blob once that has left the spool. */
    private List<EventType> eventsOf(Finding result) {
        return switch (requireNonNull(result.outcome())) {
            case REPAIRED -> List.of(result.kind() == Finding.Kind.FOUND ? EventType.STORED : EventType.REPAIRED);
            case COPY_LOST, BLOB_LOST ->
                place.isSpool() ? List.of(EventType.COPY_LOST, EventType.SPOOL_FREED) : List.of(EventType.COPY_LOST);
            case NOT_REPAIRED -> List.of();
        };
    }

    private static String reasonOf(Finding result) {
        return result.kind() == Finding.Kind.FOUND
                ? "weir verify found it whole"
                : "weir verify found it " + Report.word(result.kind()) + ": " + result.detail();
    }

    /** Any order to delete it, and any other news of it, makes its row a different one. */
    private boolean isWanted(Expected object) {
        return kin.apply(object).contains(object);
    }

    private void requireWanted(Expected object) throws IOException {
        if (clock.instant().isAfter(readAt.plus(FRESH))) {
            read();
        }
        if (!isWanted(object)) {
            throw new IOException("it is no longer wanted");
        }
    }

    private void read() throws IOException {
        try {
            inventory.refresh();
            kin = inventory.kinOf(Lists.transform(findings, finding -> requireNonNull(finding.object())));
            readAt = clock.instant();
        } catch (SQLException e) {
            throw new IOException(e);
        }
    }
}
