package dev.weir.catalog.purge;

import dev.weir.catalog.sql.GranuleScope;
import dev.weir.catalog.sql.SqlText;
import dev.weir.catalog.table.WeirTable;
import dev.weir.model.catalog.Tombstone;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The first step of a {@link Purge}: commits a tombstone for each rolled-off granule with no row since a cutoff. */
final class TombstoneWriter {
    private static final Logger LOG = LoggerFactory.getLogger(TombstoneWriter.class);
    private static final String OF_THE_BATCH =
            "SEMI JOIN batch USING (" + SqlText.KEY + ") WHERE mirrored(r.site) IS NULL";

    private TombstoneWriter() {}

    static void run(PurgeContext pass, Instant cutoff) throws IOException, SQLException {
        pass.run("due", Map.of("cutoff", cutoff));

        for (long number : SqlText.numbers(pass.sql(), "SELECT DISTINCT batch FROM due ORDER BY 1")) {
            GranuleScope.to(pass.sql(), pass.database().views(), "FROM due WHERE batch = " + number, true);
            SqlText.execute(pass.sql(), """
                    CREATE OR REPLACE TEMP TABLE batch AS
                    FROM due ANTI JOIN copies USING (%1$s) ANTI JOIN backlog USING (%1$s) ANTI JOIN holds USING (%1$s)
                    ANTI JOIN pending_notices USING (%1$s)
                    WHERE batch = %2$d
                    """.formatted(SqlText.KEY, number));
            List<Tombstone> tombstones = tombstones(pass);
            if (!tombstones.isEmpty()) {
                Transaction ledger = pass.table(WeirTable.LEDGER).newTransaction();
                pass.append(ledger, tombstones);
                PurgeProperties.begin(ledger);
                ledger.commitTransaction();
                LOG.info("Committed {} tombstones", tombstones.size());
            }
        }
    }

    private static List<Tombstone> tombstones(PurgeContext pass) throws IOException, SQLException {
        TombstoneBuilder builder = new TombstoneBuilder();
        try (CloseableIterable<Record> granules =
                        pass.rowsOf(WeirTable.GRANULES).add(OF_THE_BATCH).read();
                CloseableIterable<Record> rejects =
                        pass.rowsOf(WeirTable.REJECTS).add(OF_THE_BATCH).read();
                CloseableIterable<Record> events = pass.rowsOf(WeirTable.LEDGER)
                        .add(OF_THE_BATCH + " AND event <> 'forgotten'")
                        .read()) {
            granules.forEach(builder::addGranule);
            rejects.forEach(builder::addReject);
            events.forEach(builder::addEvent);
        }
        return builder.tombstones();
    }
}
