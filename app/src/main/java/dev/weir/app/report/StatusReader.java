package dev.weir.app.report;

import static java.util.Objects.requireNonNullElse;

import dev.weir.app.home.JobPulse;
import dev.weir.app.output.Text;
import dev.weir.app.sql.CatalogSql;
import dev.weir.model.workflow.CollectionId;
import dev.weir.model.workflow.CollectionSpec;
import dev.weir.model.workflow.LinkSpec;
import dev.weir.model.workflow.TierSpec;
import dev.weir.model.workflow.Workflow;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Works out the status from the catalog, and from what the running job says of itself. */
public final class StatusReader {
    private record Held(String tier, long granules, long blobs, long sizeBytes) {}

    private record Pace(String tier, long sizeBytes, long millis) {}

    private record Count(String name, long count) {}

    private record Failing(
            long blobs,
            @Nullable String granuleId,
            @Nullable String error) {}

    private final Workflow workflow;
    private final CatalogSql sql;

    public StatusReader(Workflow workflow, CatalogSql sql) {
        this.workflow = workflow;
        this.sql = sql;
    }

    public Status read(Optional<JobPulse> pulse, boolean mayRunElsewhere) throws SQLException {
        Status.Job job = pulse.map(live -> new Status.Job(true, live.pid(), live.flinkUi(), live.filesPending()))
                .orElse(new Status.Job(mayRunElsewhere ? null : false, null, null, 0));
        return new Status(job, collections(), tiers(), links(), alarms(pulse));
    }

    private List<Status.CollectionStatus> collections() throws SQLException {
        List<Status.CollectionStatus> collections = new ArrayList<>(sql.list(Status.CollectionStatus.class, """
                SELECT collection, version, coalesce(granules, 0) AS granules, coalesce(spooled, 0) AS spooled,
                       coalesce(size_bytes, 0) AS size_bytes, coalesce(rejects, 0) AS rejects
                FROM (SELECT collection, version, count(*) AS granules, count_if(state = 'spooled') AS spooled,
                             sum(size_bytes) AS size_bytes FROM live_granules GROUP BY ALL)
                FULL JOIN (SELECT collection, version, count(*) AS rejects FROM open_rejects GROUP BY ALL)
                USING (collection, version) ORDER BY 1, 2
                """));
        for (CollectionSpec spec : workflow.collections()) {
            if (collections.stream()
                    .noneMatch(row -> spec.id().equals(new CollectionId(row.collection(), row.version())))) {
                collections.add(new Status.CollectionStatus(spec.name(), spec.version(), 0, 0, 0, 0));
            }
        }
        return collections;
    }

    private List<Status.TierStatus> tiers() throws SQLException {
        Map<String, Held> held = new TreeMap<>();
        sql.list(Held.class, """
                        SELECT tier, count(*) AS blobs, sum(size_bytes) AS size_bytes,
                               count(DISTINCT (collection, version, granule_id)) FILTER (kind = 'primary') AS granules
                        FROM copies GROUP BY tier
                        """).forEach(row -> held.put(row.tier(), row));
        List<Status.TierStatus> tiers = new ArrayList<>();
        for (TierSpec tier : workflow.tiers()) {
            tiers.add(tierStatus(
                    requireNonNullElse(held.remove(tier.name()), new Held(tier.name(), 0, 0, 0)),
                    tier.uri().toString()));
        }
        held.values().forEach(row -> tiers.add(tierStatus(row, "(not in the workflow)")));
        return tiers;
    }

    private static Status.TierStatus tierStatus(Held held, String uri) {
        return new Status.TierStatus(held.tier(), uri, held.granules(), held.blobs(), held.sizeBytes());
    }

    private List<Status.LinkStatus> links() throws SQLException {
        List<Status.Waiting> waiting = sql.list(
                Status.Waiting.class,
                "SELECT link, priority, count(*) AS blobs, sum(size_bytes) AS size_bytes FROM " + Queues.sql(workflow)
                        + " GROUP BY ALL ORDER BY priority");
        List<Status.LinkStatus> links = new ArrayList<>();
        for (LinkSpec link : workflow.links()) {
            List<Status.Waiting> backlog = waiting.stream()
                    .filter(row -> row.link().equals(link.name()))
                    .toList();
            long bytes = backlog.stream().mapToLong(Status.Waiting::sizeBytes).sum();
            links.add(new Status.LinkStatus(link.name(), link.bytesPerSecond(), backlog, secondsToDrain(link, bytes)));
        }
        return links;
    }

    /** At the link's bandwidth or, where it has none, at the pace of its latest transfers. */
    private @Nullable Long secondsToDrain(LinkSpec link, long bytes) throws SQLException {
        if (bytes == 0) {
            return 0L;
        }
        if (link.bytesPerSecond() != null) {
            return (long) Math.ceil((double) bytes / link.bytesPerSecond());
        }
        List<Pace> paces = sql.list(Pace.class, """
                        SELECT tier, sum(size_bytes) AS size_bytes,
                               sum(greatest(1, date_diff('millisecond', started_at, event_time))) AS millis
                        FROM (FROM ledger WHERE event = 'stored' ORDER BY event_time DESC LIMIT 200)
                        JOIN blobs USING (collection, version, granule_id, revision, blob) GROUP BY tier
                        """).stream()
                .filter(pace -> workflow.tier(pace.tier())
                        .filter(tier -> tier.link().equals(link.name()))
                        .isPresent())
                .toList();
        double carried = paces.stream().mapToDouble(Pace::sizeBytes).sum();
        double seconds = paces.stream().mapToDouble(Pace::millis).sum() / 1000;
        return carried == 0 ? null : (long) Math.ceil(bytes / carried * seconds);
    }

    private List<Status.Alarm> alarms(Optional<JobPulse> pulse) throws SQLException {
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
        return alarms;
    }

    private Failing failingTransfers() throws SQLException {
        return sql.list(Failing.class, """
                        SELECT count(*) AS blobs, arg_max(granule_id, event_time) AS granule_id,
                               arg_max(reason, event_time) AS error
                        FROM (FROM ledger WHERE event = 'transfer_failed') AS failed
                        ANTI JOIN (FROM ledger WHERE event IN ('stored', 'spool_freed')) AS later
                          ON later.collection = failed.collection AND later.version = failed.version
                         AND later.granule_id = failed.granule_id AND later.revision = failed.revision
                         AND later.blob = failed.blob AND later.event_time >= failed.event_time
                        """).get(0);
    }
}
