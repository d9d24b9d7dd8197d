package dev.weir.app.report;

import static java.util.Objects.requireNonNullElse;

import dev.weir.app.CommandFailure;
import dev.weir.app.output.Text;
import dev.weir.app.sql.CatalogSql;
import dev.weir.model.units.Durations;
import dev.weir.model.workflow.LinkSpec;
import dev.weir.model.workflow.Workflow;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Explains a granule from the catalog alone. */
public final class Explainer {
    private static final String THIS_GRANULE = "collection = $1 AND version = $2 AND granule_id = $3 AND revision = $4";

    private record Queued(
            String blob,
            String kind,
            long sizeBytes,
            String tier,
            String link,
            long place,
            long bytesThrough,
            @Nullable String lastError) {}

    private final Workflow workflow;
    private final CatalogSql sql;
    private final boolean jobStopped;

    public Explainer(Workflow workflow, CatalogSql sql, boolean jobStopped) {
        this.workflow = workflow;
        this.sql = sql;
        this.jobStopped = jobStopped;
    }

    /** {@code id} may be the start of an id, if only one has it; {@code collection} may be {@code name/version}. */
    public Explanation explain(String id, @Nullable String collection) throws SQLException {
        Explanation.Subject granule = find(id, requireNonNullElse(collection, ""));
        Object[] key = {granule.collection(), granule.version(), granule.granuleId(), granule.revision()};
        List<Explanation.BlobPlace> blobs = new ArrayList<>(sql.list(
                Explanation.BlobPlace.class,
                "SELECT blob, kind, size_bytes, tier, uri FROM copies WHERE " + THIS_GRANULE
                        + " ORDER BY kind DESC, blob",
                key));
        List<Queued> queued = queued(key);
        List<Queues.TierFault> faults = queued.isEmpty() ? List.of() : Queues.faults(sql);
        for (Queued blob : queued) {
            blobs.add(new Explanation.BlobPlace(
                    blob.blob(), blob.kind(), blob.sizeBytes(), blob.tier(), null, whyItWaits(blob, faults)));
        }
        return new Explanation(granule, timeline(key), blobs, next(queued));
    }

    private Explanation.Subject find(String id, String collection) throws SQLException {
        List<Explanation.Subject> found = sql.list(Explanation.Subject.class, """
                SELECT collection, version, granule_id, revision, camera, frame_count, human_percent, clock_suspect,
                       priority, route, state, tier
                FROM live_granules
                WHERE starts_with(granule_id, $1) AND $2 IN ('', collection, collection || '/' || version)
                QUALIFY granule_id = $1 OR NOT bool_or(granule_id = $1) OVER ()
                ORDER BY granule_id, collection, version LIMIT 4
                """, id, collection);
        if (found.isEmpty()) {
            throw CommandFailure.failed("No granule has the id " + id
                    + ". To list them: weir sql \"SELECT granule_id FROM live_granules\"");
        }
        if (found.size() > 1) {
            throw CommandFailure.usage("Several granules match " + id + ", such as "
                    + found.stream()
                            .map(match -> match.granuleId() + " of " + match.collection() + "/" + match.version())
                            .collect(Collectors.joining(", "))
                    + ". Give the whole id, or --collection.");
        }
        return found.get(0);
    }

    private List<Explanation.Step> timeline(Object[] key) throws SQLException {
        return sql.list(Explanation.Step.class, """
                WITH g AS (FROM granules WHERE %1$s)
                SELECT time, event, detail FROM (
                    SELECT 0 AS stage, begin_time AS time, 'begins' AS event, '' AS detail FROM g
                    UNION ALL SELECT 1, end_time, 'ends', '' FROM g
                    UNION ALL SELECT 2, received_at, 'received', '' FROM g
                    UNION ALL SELECT 3, processed_at, 'processed', '' FROM g
                    UNION ALL SELECT 4, written_at, 'cataloged', '' FROM g
                    UNION ALL SELECT 5, min(event_time), event,
                        concat(blob, ', ', tier, CASE WHEN event IN ('transfer_failed', 'copy_lost') THEN ': ' || reason END)
                    FROM ledger WHERE %1$s GROUP BY event_id, event, blob, tier, reason)
                WHERE time IS NOT NULL ORDER BY stage, time
                """.formatted(THIS_GRANULE), key);
    }

    private List<Queued> queued(Object[] key) throws SQLException {
        return sql.list(Queued.class, """
                SELECT blob, kind, size_bytes, tier, link, place, bytes_through, last_error
                FROM (SELECT *, sum(size_bytes) OVER (PARTITION BY link ORDER BY priority, age) AS bytes_through FROM %2$s)
                LEFT JOIN (SELECT blob, arg_max(reason, event_time) AS last_error FROM ledger
                           WHERE event = 'transfer_failed' AND %1$s GROUP BY blob) USING (blob)
                WHERE %1$s ORDER BY kind DESC, blob
                """.formatted(THIS_GRANULE, Queues.sql(workflow)), key);
    }

    private static String whyItWaits(Queued blob, List<Queues.TierFault> faults) {
        String place = Text.count(blob.place() - 1, "blob") + " ahead of it on the link " + blob.link();
        if (blob.lastError() != null) {
            return place + "; its last try failed: " + blob.lastError();
        }
        return faults.stream()
                .filter(fault -> fault.tier().equals(blob.tier()))
                .findFirst()
                .map(fault -> place + "; transfers to its tier fail since " + fault.since() + ": " + fault.error())
                .orElse(place);
    }

    private String next(List<Queued> queued) {
        if (queued.isEmpty()) {
            return "nothing. It stays where it is; no rule moves or deletes it.";
        }
        Queued blob = queued.get(0);
        String when = jobStopped ? " once weir runs again" : " in its turn";
        String estimate = workflow.links().stream()
                .filter(link -> link.name().equals(blob.link()))
                .map(LinkSpec::bytesPerSecond)
                .filter(Objects::nonNull)
                .map(rate -> ", after about " + Durations.format(Duration.ofSeconds(1 + blob.bytesThrough() / rate))
                        + " of a working link if nothing more urgent comes")
                .findFirst()
                .orElse("");
        return blob.blob() + " is copied to " + blob.tier() + when + estimate + ". Then it leaves the spool.";
    }
}
