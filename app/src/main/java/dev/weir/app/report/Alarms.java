package dev.weir.app.report;

import dev.weir.app.home.JobPulse;
import dev.weir.app.operation.Operation;
import dev.weir.app.output.Text;
import dev.weir.app.sql.CatalogSql;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds what needs an operator. */
final class Alarms {
    private record Count(String name, long count) {}

    private record Failing(
            long blobs,
            @Nullable String granuleId,
            @Nullable String error) {}

    private final CatalogSql sql;

    Alarms(CatalogSql sql) {
        this.sql = sql;
    }

    /** {@code operations} are those that are open, and those that failed of late. */
    List<Status.Alarm> read(Optional<JobPulse> pulse, List<Operation> operations) throws SQLException {
        List<Status.Alarm> alarms = new ArrayList<>();
        pulse.ifPresent(live -> {
            if (live.paused()) {
                alarms.add(new Status.Alarm("spool_full", "the spool has no room, so reading is paused"));
            }
            live.troubles().forEach(trouble -> alarms.add(new Status.Alarm("job_trouble", trouble)));
        });
        // A running job names its failing transfers itself.
        if (pulse.isEmpty()) {
            Failing failing = failingTransfers();
            if (failing.blobs() > 0) {
                alarms.add(new Status.Alarm(
                        "transfer_failing", "the last try for " + failing.granuleId() + " failed: " + failing.error()));
            }
        }
        for (Count lost : sql.list(Count.class, """
                SELECT collection AS name, count(*) AS count FROM open_rejects
                WHERE code = 'input_vanished' AND rejected_at > now() - INTERVAL 7 DAY GROUP BY 1 ORDER BY 1
                """)) {
            alarms.add(new Status.Alarm(
                    "input_vanished",
                    Text.count(lost.count(), "file") + " of " + lost.name() + " vanished unread in the last 7 days"));
        }
        for (Count wrong : sql.list(Count.class, """
                SELECT camera AS name, count(*) AS count FROM granules
                WHERE clock_suspect AND received_at > now() - INTERVAL 1 DAY GROUP BY 1 ORDER BY 1
                """)) {
            alarms.add(new Status.Alarm(
                    "clock_suspect",
                    "the clock of camera " + wrong.name() + " was wrong for " + Text.count(wrong.count(), "granule")
                            + " in the last day"));
        }
        for (Operation operation : operations) {
            if (operation.needsApproval()) {
                alarms.add(new Status.Alarm(
                        "needs_approval", operation.title() + " waits for approval: " + operation.reason()));
            } else if (operation.status().equals("failed")) {
                alarms.add(new Status.Alarm("operation_failed", operation.title() + " failed: " + operation.reason()));
            }
        }
        return alarms;
    }

    private Failing failingTransfers() throws SQLException {
        return sql.list(Failing.class, """
                        SELECT count(*) AS blobs, arg_max(granule_id, event_time) AS granule_id,
                               arg_max(reason, event_time) AS error
                        FROM (FROM ledger WHERE event = 'transfer_failed') AS failed
                        ANTI JOIN (FROM ledger WHERE event IN ('stored', 'spool_freed', 'copy_deleted')) AS later
                          ON later.collection = failed.collection AND later.version = failed.version
                         AND later.granule_id = failed.granule_id AND later.revision = failed.revision
                         AND later.blob = failed.blob AND later.event_time >= failed.event_time
                        """).get(0);
    }
}
