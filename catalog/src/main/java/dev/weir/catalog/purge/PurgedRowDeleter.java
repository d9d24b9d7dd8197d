package dev.weir.catalog.purge;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.weir.catalog.sql.SqlText;
import dev.weir.catalog.table.TombstoneRows;
import dev.weir.catalog.table.WeirTable;
import dev.weir.model.catalog.Tombstone;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The second step of a {@link Purge}. It removes the rows that tombstones stand for, and those of operations and alarms
 * that have ended. The ledger is changed last and in one commit, so a granule never seems live again, and any later
 * purge finishes one that was cut short.
 */
record PurgedRowDeleter(PurgeContext pass, Purge.Cutoffs cutoffs) {
    private static final Logger LOG = LoggerFactory.getLogger(PurgedRowDeleter.class);

    /** A site's tombstones cover its rows at the centre, and no others. */
    private static final String COVERED = """
            SEMI JOIN unswept AS t
              ON (r.collection, r.version, r.granule_id) = (t.collection, t.version, t.granule_id)
             AND mirrored(r.site) IS NOT DISTINCT FROM t.site AND r.written_at <= t.last_row
            """;

    private static final String OF_A_REVISION = COVERED + " AND r.revision <= t.revision";

    void run(Predicate<Tombstone> mayReturn) throws IOException, SQLException {
        pass.run("over", Map.of("cutoff", cutoffs.rows()));
        rejects().remove();
        // A crash may leave the detections of a reprocessing on any day between its request and its end.
        String query = """
                SELECT DISTINCT unnest(range(min(day), max(day) + 1))
                FROM (SELECT *, written_at::DATE - DATE '1970-01-01' AS day
                      FROM (SELECT %1$s, NULL AS operation_id, true AS detects FROM weir.granules
                            UNION ALL
                            SELECT %1$s, operation_id, event LIKE 'reprocess%%' FROM weir.ledger WHERE operation_id IS NOT NULL) AS r
                      %3$s)
                GROUP BY %2$s, revision, operation_id
                HAVING bool_or(detects)
                """.formatted(SqlText.KEY + ", revision, site, written_at", SqlText.KEY, OF_A_REVISION);
        Set<Integer> days = Set.copyOf(Lists.transform(SqlText.numbers(pass.sql(), query), Math::toIntExact));
        pass.rowsOf(WeirTable.DETECTIONS, days).add(OF_A_REVISION).remove();
        pass.rowsOf(WeirTable.GRANULES, days).add(OF_A_REVISION).remove();
        purgeLedger(mayReturn);
    }

    /** Closed rejects are removed before the rows that closed them, or they would seem open again. */
    private RowPositions rejects() throws IOException, SQLException {
        String closed =
                "ANTI JOIN weir.open_rejects USING (collection, version, source, input_id, attempt, rejected_at) ";
        return pass.rowsOf(WeirTable.REJECTS)
                .add(closed + COVERED)
                .add(
                        closed
                                + "SEMI JOIN reached AS t ON mirrored(r.site) IS NOT DISTINCT FROM t.site AND r.written_at <= t.last_row WHERE r.granule_id IS NULL");
    }

    private void purgeLedger(Predicate<Tombstone> mayReturn) throws IOException, SQLException {
        RowPositions removed = pass.rowsOf(WeirTable.LEDGER)
                .add("SEMI JOIN tombstones AS t ON (r.collection, r.version, r.granule_id, r.revision, r.started_at)"
                        + " = (t.collection, t.version, t.granule_id, t.revision, t.last_row) AND t.swept AND t.site IS NULL"
                        + " ANTI JOIN spoken_of AS s ON (s.collection, s.version, s.granule_id) = (r.collection, r.version, r.granule_id)"
                        + " WHERE event = 'purged' AND r.written_at < " + SqlText.literal(cutoffs.tombstones()));
        removed.retain(row -> !mayReturn.test(tombstoneOf(row)));
        Transaction ledger = pass.table(WeirTable.LEDGER).newTransaction();
        if (!removed.isEmpty()) {
            try (CloseableIterable<Record> rows = removed.read()) {
                Iterable<Tombstone> tombstones = Iterables.transform(rows, PurgedRowDeleter::tombstoneOf);
                pass.append(ledger, Iterables.transform(tombstones, Tombstone::asForgotten));
            }
        }
        removed.add(COVERED + """
                 AND coalesce(r.revision, 0) + (r.event = 'purged')::INTEGER <= t.revision
                 -- A reject that stands would be answered again.
                ANTI JOIN weir.open_rejects AS o ON r.event = 'responded' AND o.granule_id = r.granule_id
                WHERE r.event <> 'forgotten'
                """)
                .add("SEMI JOIN ended_operations USING (operation_id)")
                .add(
                        "SEMI JOIN ended_alarms AS a ON (r.site, r.rule, r.collection, r.version, r.uri, r.started_at) IS NOT DISTINCT FROM (a.site, a.rule, a.collection, a.version, a.uri, a.started_at) WHERE r.granule_id IS NULL")
                .add("WHERE event = 'commits_failed' AND written_at < " + SqlText.literal(cutoffs.rows()))
                .add(
                        "SEMI JOIN (FROM weir.ledger WHERE event = 'forgotten' AND written_at < "
                                + SqlText.literal(cutoffs.delivered())
                                + ") AS f USING (collection, version, granule_id, revision, started_at) WHERE r.event IN ('purged', 'forgotten')");
        if (!removed.isEmpty()) {
            removed.removeIn(ledger);
            String newest = "max(written_at) FROM weir.ledger WHERE mirrored(site) IS NULL AND written_at < ";
            Optional<Instant> through = pass.time(newest + SqlText.literal(cutoffs.tombstones()));
            PurgeProperties.end(ledger, through.orElse(Instant.EPOCH));
            ledger.commitTransaction();
            LOG.info("Purged {} rows from the ledger", removed.size());
        }
    }

    private static Tombstone tombstoneOf(Record row) {
        return requireNonNull(TombstoneRows.readBack(row).tombstone());
    }
}
