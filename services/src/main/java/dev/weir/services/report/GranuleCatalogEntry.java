package dev.weir.services.report;

import static java.util.Objects.requireNonNullElse;

import dev.weir.model.notice.RemoteFile;
import dev.weir.model.workflow.CollectionId;
import dev.weir.model.workflow.Invalidation;
import dev.weir.model.workflow.Workflow;
import dev.weir.services.RequestFailure;
import dev.weir.services.output.TerminalText;
import dev.weir.services.select.CollectionName;
import dev.weir.services.sql.CatalogSql;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Queries, for {@link GranuleExplainer}, all that the catalog holds under one granule id of one collection, whether or
 * not the granule is live.
 */
final class GranuleCatalogEntry {
    private record Found(String collection, String version, String granuleId) {}

    private final CatalogSql sql;
    private final Found id;

    /** An SQL condition that its rows meet. */
    final String condition;

    private GranuleCatalogEntry(CatalogSql sql, Found id) {
        this.sql = sql;
        this.id = id;
        this.condition = CatalogSql.condition(new CollectionId(id.collection(), id.version())) + " AND granule_id = "
                + CatalogSql.literal(id.granuleId());
    }

    /** {@code id} may be the start of an id, if only one has it. */
    static GranuleCatalogEntry find(CatalogSql sql, String id, CollectionName collection) throws SQLException {
        List<Found> whole = sql.list(
                Found.class,
                "SELECT DISTINCT collection, version, granule_id FROM granules WHERE granule_id = ? AND "
                        + collection.condition(),
                id);
        List<Found> found = whole.size() == 1 && !collection.text().isEmpty()
                ? whole
                : sql.list(Found.class, """
                FROM (SELECT collection, version, granule_id FROM granules
                      UNION SELECT collection, version, granule_id FROM pending_notices)
                WHERE starts_with(granule_id, $1) AND %s
                QUALIFY granule_id = $1 OR NOT bool_or(granule_id = $1) OVER ()
                ORDER BY granule_id, collection, version LIMIT 4
                """.formatted(collection.condition()), id);
        if (found.isEmpty()) {
            throw RequestFailure.unknown("No granule has the id " + id + ". " + whyNone(sql, id, collection));
        }
        if (found.size() > 1) {
            throw RequestFailure.usage("Several granules match " + id + ", such as "
                    + found.stream()
                            .map(match -> match.granuleId() + " of " + match.collection() + "/" + match.version())
                            .collect(Collectors.joining(", "))
                    + ". Give the whole id, or --collection.");
        }
        return new GranuleCatalogEntry(sql, found.get(0));
    }

    private static String whyNone(CatalogSql sql, String id, CollectionName collection) throws SQLException {
        String named = "granule_id = ? AND " + collection.condition();
        List<Instant> purged = sql.list(
                Instant.class,
                "SELECT written_at FROM ledger WHERE event = 'purged' AND " + named + " ORDER BY 1 DESC LIMIT 1",
                id);
        if (!purged.isEmpty()) {
            return "It has rolled off, and its rows were purged at " + TerminalText.time(purged.get(0))
                    + ", after catalog_retention.";
        }
        List<String> refused = sql.list(
                String.class,
                "SELECT code || ': ' || message FROM rejects WHERE " + named + " ORDER BY rejected_at DESC LIMIT 1",
                id);
        return refused.isEmpty()
                ? "To list them: weir sql \"SELECT granule_id FROM live_granules\""
                : "Its notice was rejected as " + refused.get(0);
    }

    /** The same, as another connection sees it. */
    GranuleCatalogEntry in(CatalogSql other) {
        return new GranuleCatalogEntry(other, id);
    }

    /** A query for ids: its own and, where a rule compares collections, those that begin when it does. */
    String withSceneMates(Workflow workflow) {
        boolean compared = workflow.collection(new CollectionId(id.collection(), id.version())).stream()
                .flatMap(spec -> spec.rolloff().rules().stream())
                .anyMatch(Invalidation.CrossCollection.class::isInstance);
        return "SELECT " + CatalogSql.literal(id.granuleId()) + " AS granule_id"
                + (compared
                        ? " UNION SELECT granule_id FROM granules WHERE begin_time IN (SELECT begin_time FROM granules WHERE "
                                + condition + ")"
                        : "");
    }

    String granuleId() {
        return id.granuleId();
    }

    /** A roll-off takes the earlier revisions with it. */
    List<Explanation.Revision> revisions() throws SQLException {
        return sql.list(Explanation.Revision.class, """
                WITH events AS (SELECT event, revision FROM ledger WHERE %1$s)
                SELECT revision, tier, received_at, replaces_from,
                       CASE WHEN revision IN (SELECT revision FROM events WHERE event = 'replaced') THEN 'replaced'
                            WHEN revision <= (SELECT max(revision) FROM events WHERE event = 'rolled_off') THEN 'rolled_off'
                            ELSE coalesce(live_state, 'superseded') END AS state
                FROM (FROM granules WHERE %1$s)
                LEFT JOIN (SELECT revision, state AS live_state, tier FROM live_granules WHERE %1$s) USING (revision)
                ORDER BY revision
                """.formatted(condition));
    }

    Explanation.Subject subject(Explanation.Revision revision) throws SQLException {
        return sql.one(
                Explanation.Subject.class,
                """
                SELECT collection, version, granule_id, revision, camera, frame_count, human_percent, clock_suspect,
                       priority, route, source, ? AS state, nullif(?, '') AS tier,
                       revision IN (SELECT revision FROM live_granules WHERE %1$s AND reduced) AS reduced,
                       coalesce(flags, []) AS flags
                FROM current_granules WHERE %1$s AND revision = ?
                """.formatted(condition),
                revision.state(),
                requireNonNullElse(revision.tier(), ""),
                revision.revision());
    }

    Explanation.Subject pendingSubject() {
        return new Explanation.Subject(
                id.collection(),
                id.version(),
                id.granuleId(),
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                "pending",
                null,
                null,
                false,
                List.of());
    }

    /** Holds cover all revisions, and a roll-off the earlier ones. */
    List<Explanation.Step> timeline(int revision) throws SQLException {
        return sql.list(Explanation.Step.class, """
                WITH g AS (FROM granules WHERE %1$s AND revision = $1)
                SELECT time, event, detail FROM (
                    SELECT 0 AS stage, begin_time AS time, 'begins' AS event, '' AS detail FROM g
                    UNION ALL SELECT 1, end_time, 'ends', '' FROM g
                    UNION ALL SELECT 2, produced_at, 'produced', '' FROM g WHERE camera IS NULL
                    UNION ALL SELECT 3, published_at, 'published', '' FROM g
                    UNION ALL SELECT 4, received_at, 'received', '' FROM g
                    UNION ALL SELECT 5, processed_at, 'processed', '' FROM g
                    UNION ALL SELECT 6, written_at, 'cataloged', '' FROM g
                    UNION ALL SELECT 7, min(event_time), event, concat_ws(': ',
                        coalesce(blob || ', ' || tier, if(event IN ('held', 'unheld'), actor, 'operation ' || operation_id), 'to ' || tier),
                        if(blob IS NULL OR event IN ('transfer_failed', 'copy_lost'), reason, NULL))
                    FROM ledger
                    WHERE %1$s AND (revision = $1 OR event IN ('held', 'unheld') OR (event = 'rolled_off' AND revision > $1))
                    GROUP BY event_id, event, blob, tier, operation_id, actor, reason)
                WHERE time IS NOT NULL ORDER BY stage, time
                """.formatted(condition), revision);
    }

    List<Explanation.BlobPlace> copies(int revision) throws SQLException {
        return sql.list(
                Explanation.BlobPlace.class,
                "SELECT blob, kind, size_bytes, tier, uri, transform, lease_expires_at FROM copies WHERE " + condition
                        + " AND revision = ? ORDER BY kind DESC, blob",
                revision);
    }

    /** The result that counts of each filter.  */
    List<Explanation.Result> results(int revision) throws SQLException {
        return sql.list(Explanation.Result.class, """
            SELECT filter_id, status, fingerprint, made_at, column_values, json_array_length(row_values) AS row_count
            FROM results WHERE %s AND revision = ? AND newest ORDER BY filter_id
            """.formatted(condition), revision);
    }

    List<RemoteFile> files(int revision) throws SQLException {
        return sql.list(
                RemoteFile.class,
                "SELECT file.* FROM (SELECT unnest(files) AS file FROM granules WHERE " + condition
                        + " AND revision = ?)",
                revision);
    }

    List<Explanation.Hold> holds() throws SQLException {
        return sql.list(
                Explanation.Hold.class,
                "SELECT hold_id, held_at, actor, reason FROM holds WHERE " + condition + " ORDER BY held_at");
    }

    List<Explanation.Request> requests(int revision) throws SQLException {
        return sql.list(Explanation.Request.class, """
                SELECT operation_id, kind, tier, actor, expires_at, outcome, reason,
                       operation_id IN (SELECT move_id FROM placements WHERE %1$s AND revision = $1 AND pinned) AS pins
                FROM (FROM requests WHERE %1$s AND revision = $1)
                JOIN (FROM operation_granules WHERE %1$s AND revision = $1) USING (operation_id)
                WHERE leased OR pins OR decided_at IS NULL ORDER BY requested_at
                """.formatted(condition), revision);
    }

    List<Explanation.PendingNotice> pendingNotices() throws SQLException {
        return sql.list(
                Explanation.PendingNotice.class,
                "SELECT source, attempt, notified_at FROM pending_notices WHERE " + condition
                        + " ORDER BY notified_at");
    }
}
