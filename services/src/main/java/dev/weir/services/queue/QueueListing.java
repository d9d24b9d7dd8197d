package dev.weir.services.queue;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.collect.Table;
import com.google.common.collect.TreeBasedTable;
import dev.weir.catalog.sql.RowAppender;
import dev.weir.model.granule.Blob;
import dev.weir.model.granule.GranuleKey;
import dev.weir.model.lifecycle.GranuleFacts;
import dev.weir.model.lifecycle.GranuleHistory;
import dev.weir.model.lifecycle.GranuleTracker;
import dev.weir.model.lifecycle.QueuePosition;
import dev.weir.model.lifecycle.TransferEffect;
import dev.weir.model.lifecycle.TransferOrder;
import dev.weir.model.workflow.BlobRoute;
import dev.weir.model.workflow.Workflow;
import dev.weir.services.sql.CatalogSql;
import dev.weir.services.sql.PauseReader;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Works out the links' queues from the catalog for {@link WaitReasons}, with the job's own planner and order. A backlog
 * can hold millions of blobs, so only granules with a history are folded one by one. For the blobs that merely wait in
 * the spool, the planner is asked about one of each sort, and SQL applies its answer to the rest.
 */
final class QueueListing {
    /** A query for the granules with a lease, a move, a surplus copy, a failure or a loss. */
    static final String BUSY = """
            SELECT granule_id FROM requests WHERE operation_id IN (SELECT operation_id FROM requests WHERE leased)
            UNION ALL
            SELECT granule_id FROM ledger WHERE event IN ('transfer_failed', 'copy_lost')
               OR len(reprocessing.blob_routes) > 0
            UNION ALL
            SELECT granule_id FROM ledger
            WHERE event IN ('demotion_ordered', 'move_requested', 'populate_requested', 'request_failed', 'request_cancelled', 'copy_deleted')
            GROUP BY collection, version, granule_id, revision
            HAVING arg_max(event, event_time) <> 'copy_deleted' OR bool_or(event = 'move_requested')
            """;

    /** Of the busy granules, those that may need a copy. It must miss none, and may name too many. */
    private static final String UNSETTLED = """
            WITH wanted AS (
              SELECT collection, version, granule_id, revision, blob, unnest([if(own_route, routed_tier, coalesce(home_tier, routed_tier)), leased_in]) AS tier
              FROM (FROM blobs WHERE kind = 'primary' OR own_route)
              SEMI JOIN copies USING (collection, version, granule_id, revision, blob)
              LEFT JOIN placements USING (collection, version, granule_id, revision)
              LEFT JOIN (SELECT collection, version, granule_id, revision, tier AS leased_in FROM requests WHERE leased)
                USING (collection, version, granule_id, revision)
            ), kept AS (
              FROM copies ANTI JOIN (FROM ledger WHERE event = 'removal_ordered') AS condemned
                USING (collection, version, granule_id, revision, blob, tier, order_id))
            SELECT DISTINCT collection, version, granule_id
            FROM granules WHERE granule_id IN (
              SELECT granule_id FROM blobs ANTI JOIN freed_blobs USING (collection, version, granule_id, revision, blob)
              UNION ALL SELECT granule_id FROM wanted ANTI JOIN kept USING (collection, version, granule_id, revision, blob, tier)
                        WHERE tier IS NOT NULL
              UNION ALL SELECT granule_id FROM ledger WHERE event = 'refilled')
            """;

    /** The backlog of all other granules. The blobs of one {@code sort} differ in nothing that steers the planner. */
    private static final String PLAIN = """
            (SELECT *, concat_ws('/', regexp_replace(blob, '^rerun-[^/]*/', '') = %s, kind, priority, routed_tier, own_route) AS sort
             FROM weir.backlog ANTI JOIN granules USING (collection, version, granule_id))
            """.formatted(CatalogSql.literal(Blob.THUMBNAIL));

    /** A copy to make. Its place and its bytes count only those ahead by priority or age. */
    private record Tied(
            long row,
            GranuleKey key,
            Blob blob,
            String tier,
            String link,
            int priority,
            long age,
            @Nullable String orderId,
            long place,
            long bytes) {}

    private record Sort(String sort, GranuleKey key, Blob blob, int priority, String tier, boolean ownRoute) {}

    private final CatalogSql sql;
    private final GranuleTracker planner;

    /** Fills the table {@code queue} of {@code sql}, which must see only the {@link #BUSY} granules. */
    QueueListing(Workflow workflow, CatalogSql sql) throws SQLException {
        this.sql = sql;
        planner = PauseReader.tracker(workflow, sql);
        Instant now = Instant.now();
        try (RowAppender orders = sql.fill("orders", """
                collection TEXT, version TEXT, granule_id TEXT, revision BIGINT, blob TEXT, kind TEXT, size_bytes BIGINT,
                tier TEXT, source TEXT, link TEXT, priority BIGINT, age BIGINT, order_id TEXT
                """)) {
            sql.fold(UNSETTLED, history -> {
                for (TransferOrder order : planner.orders(history, now)) {
                    if (order.effect() == TransferEffect.STORE) {
                        append(order, orders);
                    }
                }
            });
        }
        try (RowAppender sorts = sql.fill("sorts", "sort TEXT, tier TEXT, link TEXT, urgency BIGINT")) {
            for (Sort one : sql.list(Sort.class, """
                    SELECT sort, any_value(struct_pack(collection, version, granule_id, revision)) AS key, priority, routed_tier AS tier, own_route,
                           any_value({'name': blob, 'kind': upper(kind), 'size_bytes': 0, 'sha256': ''}) AS blob
                    FROM %s GROUP BY ALL
                    """.formatted(PLAIN))) {
                TransferOrder order = firstOrder(one.key(), one.blob(), one.priority(), one.tier(), one.ownRoute());
                sorts.add(one.sort(), order.copy().tier(), order.link(), order.priority());
            }
        }
        // A site that mirrors into this catalog has links of its own, and always sends thumbnails first.
        sql.keep("queue", """
                SELECT * REPLACE (if(site IN (SELECT site FROM sites), site || '/', '') || link AS link,
                                  if(site IN (SELECT site FROM sites) AND blob = %s, %d, priority) AS priority)
                FROM (FROM orders JOIN (SELECT collection, version, granule_id, revision, site FROM granules)
                        USING (collection, version, granule_id, revision)
                      UNION ALL BY NAME
                      SELECT collection, version, granule_id, revision, site, blob, kind, size_bytes, tier, link,
                             urgency AS priority, epoch_ms(age) AS age
                      FROM %s JOIN sorts USING (sort))
                """.formatted(CatalogSql.literal(Blob.THUMBNAIL), TransferOrder.THUMBNAIL, PLAIN));
    }

    /**
     * Fills the table {@code places} with the {@code place} and the {@code bytes_through} of the queue's rows that meet
     * a condition, and are among the first {@code limit} of their priority. SQL sums up what is ahead of them by priority
     * or age, and {@link QueuePosition} orders those that tie.
     */
    void place(String condition, long limit) throws SQLException {
        List<Tied> ties = sql.list(Tied.class, """
                SELECT queue.rowid AS row, struct_pack(collection, version, granule_id, revision) AS key, tier, link, priority,
                       {'name': blob, 'kind': upper(kind), 'size_bytes': size_bytes, 'sha256': ''} AS blob, age, order_id, place, bytes
                FROM queue JOIN (
                  SELECT link, priority, age, sum(blobs) OVER ahead - blobs AS place, sum(size) OVER ahead - size AS bytes
                  FROM (SELECT link, priority, age, count(*) AS blobs, sum(size_bytes) AS size, bool_or(%s) AS asked FROM queue GROUP BY ALL)
                  WINDOW ahead AS (PARTITION BY link ORDER BY priority, age)
                  QUALIFY asked AND sum(blobs) OVER (PARTITION BY link, priority ORDER BY age) - blobs < %d) USING (link, priority, age)
                """.formatted(condition, limit));
        Table<String, QueuePosition, Tied> inOrder = TreeBasedTable.create();
        ties.forEach(tied -> inOrder.put(tied.link(), positionOf(tied), tied));
        try (RowAppender places = sql.fill("places", "row BIGINT, place BIGINT, bytes_through BIGINT")) {
            for (Map<QueuePosition, Tied> link : inOrder.rowMap().values()) {
                long place = 0;
                long bytes = 0;
                for (Tied tied : link.values()) {
                    place = Math.max(place, tied.place()) + 1;
                    bytes = Math.max(bytes, tied.bytes()) + tied.blob().sizeBytes();
                    places.add(tied.row(), place, bytes);
                }
            }
        }
    }

    private QueuePosition positionOf(Tied tied) {
        String orderId = tied.orderId() != null
                ? tied.orderId()
                : firstOrder(tied.key(), tied.blob(), tied.priority(), tied.tier(), true)
                        .id();
        return QueuePosition.of(tied.priority(), tied.age(), tied.key(), orderId);
    }

    /** What the job orders for a blob to which nothing has happened yet. No date bears on that order's id or link. */
    private TransferOrder firstOrder(GranuleKey key, Blob blob, int priority, String tier, boolean ownRoute) {
        Instant any = Instant.EPOCH;
        GranuleFacts.Dates dates = new GranuleFacts.Dates(null, null, null, any, any, null);
        List<BlobRoute> routes = ownRoute ? List.of(new BlobRoute(blob.plainName(), priority, tier)) : List.of();
        GranuleFacts facts = new GranuleFacts(key, any, priority, tier, routes, "", List.of(blob), false, dates, null);
        return planner.orders(GranuleHistory.EMPTY.with(facts), any).get(0);
    }

    private static void append(TransferOrder order, RowAppender orders) throws SQLException {
        GranuleKey key = order.granule();
        orders.add(
                key.collection(),
                key.version(),
                key.granuleId(),
                key.revision(),
                order.blob().name(),
                Ascii.toLowerCase(order.blob().kind().name()),
                order.sizeBytes(),
                order.copy().tier(),
                order.leavesSpool()
                        ? null
                        : requireNonNull(order.basis()).copy().tier(),
                order.link(),
                order.priority(),
                order.age().toEpochMilli(),
                order.id());
    }
}
