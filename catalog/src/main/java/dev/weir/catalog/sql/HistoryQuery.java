package dev.weir.catalog.sql;

import com.google.common.collect.ImmutableMap;
import dev.weir.catalog.table.GranuleRows;
import dev.weir.catalog.table.LedgerRows;
import dev.weir.catalog.table.WeirTable;
import dev.weir.model.lifecycle.GranuleFacts;
import dev.weir.model.lifecycle.GranuleHistory;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Type;

/**
 * Folds the rows of chosen granules into the histories that the job has of them, so that reports can ask the job's own
 * logic what happens next. It reads only the columns that the fold needs, and holds one batch in the heap at a time.
 */
public final class HistoryQuery {
    /** Takes one granule's history. */
    @FunctionalInterface
    public interface Visitor {
        void visit(GranuleHistory history) throws SQLException;
    }

    private static final int BATCH = 2_000;

    private static final String GRANULES = """
            SELECT n, collection, version, granule_id, revision, camera, begin_time, end_time, produced_at, received_at,
                   saved_at, processed_at, ingested_at, clock_suspect, flags, priority, routed_tier, blob_routes, replaces_from,
                   [b.name FOR b IN blobs IF primaries_only AND b.kind <> 'primary'] AS left_out,
                   [b FOR b IN blobs IF NOT primaries_only OR b.kind = 'primary'] AS blobs
            FROM granules JOIN %s USING (collection, version, granule_id)
            """;

    private static final String EVENTS = """
            SELECT n, collection, version, granule_id, revision, event, event_time, operation_id, blob, tier, order_id,
                   if(order_id IS NULL, NULL, '') AS object_key, rule, lease_millis, transform, size_bytes, sha256,
                   if(event = 'reprocessed', struct_update(reprocessing, filter_results := reprocessing.filter_results[:0]), NULL)
                     AS reprocessing
            FROM ledger JOIN %s USING (collection, version, granule_id)
            ANTI JOIN (SELECT n, revision, unnest(left_out) AS blob FROM fold_rows) USING (n, revision, blob)
            WHERE revision IS NOT NULL AND event NOT IN
              ('notice_absorbed', 'responded', 'shipped', 'spool_shed', 'transfer_failed', 'purged', 'forgotten')
            """;

    /** By type, what stands in for a column that is not read, where a row cannot do without one. */
    private static final ImmutableMap<Type.TypeID, Object> BLANKS = ImmutableMap.of(
            Type.TypeID.STRING,
            "",
            Type.TypeID.LIST,
            List.of(),
            Type.TypeID.MAP,
            Map.of(),
            Type.TypeID.INTEGER,
            0,
            Type.TypeID.DOUBLE,
            0.0);

    private HistoryQuery() {}

    /**
     * Visits the history of each row of the table {@code keys}. That has the three columns of a granule's key,
     * and {@code n}, which numbers its rows from 1 in the order of the visits. Where its column {@code primaries_only}
     * is true, the history lacks the derived blobs, which account for most of the rows.
     */
    public static void forEach(Connection connection, String keys, Visitor visitor) throws SQLException {
        SqlText.execute(
                connection, "CREATE OR REPLACE TEMP TABLE fold_rows AS " + GRANULES.formatted(keys) + " ORDER BY n");
        SqlText.execute(
                connection, "CREATE OR REPLACE TEMP TABLE fold_events AS " + EVENTS.formatted(keys) + " ORDER BY n");
        Record granule = GenericRecord.create(WeirTable.GRANULES.schema());
        granule.struct()
                .fields()
                .forEach(field ->
                        granule.setField(field.name(), BLANKS.get(field.type().typeId())));
        Record event = GenericRecord.create(WeirTable.LEDGER.schema()).copy("event_id", "", "actor", "", "uri", "");
        for (long first = 1; ; first += BATCH) {
            String batch = " WHERE n BETWEEN " + first + " AND " + (first + BATCH - 1);
            Map<Long, GranuleHistory> histories = new TreeMap<>();
            QueryRecords.read(
                    connection,
                    "SELECT * EXCLUDE (left_out) FROM fold_rows" + batch,
                    granule,
                    n -> histories.put(
                            n,
                            histories
                                    .getOrDefault(n, GranuleHistory.EMPTY)
                                    .with(GranuleFacts.of(GranuleRows.read(granule)))));
            if (histories.isEmpty()) {
                return;
            }
            QueryRecords.read(
                    connection,
                    "FROM fold_events" + batch,
                    event,
                    n -> histories.computeIfPresent(n, (same, history) -> history.with(LedgerRows.read(event))));
            for (GranuleHistory history : histories.values()) {
                visitor.visit(history);
            }
        }
    }
}
