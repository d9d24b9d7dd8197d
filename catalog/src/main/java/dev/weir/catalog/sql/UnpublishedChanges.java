package dev.weir.catalog.sql;

import dev.weir.catalog.CatalogSqlView;
import dev.weir.catalog.table.WeirTable;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;

/** Works out which rows of the published tables are out of date, for queries and for {@link ViewPublisher}. */
record UnpublishedChanges(QueryDatabase database, QuerySnapshots snapshots, QuerySnapshots.Unpublished unpublished) {
    private static final String REJECT = "collection, version, source, input_id, attempt, rejected_at";

    /** A query for the granules whose published rows may be out of date. */
    String granules() throws IOException, SQLException {
        String keys = "SELECT %1$s FROM (%2$s) UNION SELECT %1$s FROM (%3$s) WHERE granule_id IS NOT NULL"
                .formatted(SqlText.KEY, added(WeirTable.GRANULES), added(WeirTable.LEDGER));
        try (Connection own = database.connect()) {
            if (SqlText.anyRow(own, "FROM (" + added(WeirTable.LEDGER) + ") WHERE event = 'tier_moved'")) {
                return "SELECT DISTINCT " + SqlText.KEY + " FROM weir.granules";
            }
        }
        if (unpublished.leasesSince() == null) {
            return keys;
        }
        database.prepareFor(CatalogSqlView.REQUESTS.viewName());
        return keys + " UNION SELECT " + SqlText.KEY + " FROM weir.requests WHERE NOT leased AND expires_at >= "
                + SqlText.literal(unpublished.leasesSince());
    }

    /**
     * Makes the table {@code changed.open_rejects}, with all that stand now. No reject opens again, and one that stood
     * can only have been made good by what came since. A new one of a frame that was read needs only later frames.
     */
    void keepOpenRejects() throws IOException, SQLException {
        database.prepareFor("granules ledger rejects");
        String fresh = "(" + added(WeirTable.REJECTS) + ")";
        try (Connection own = database.connect()) {
            String since = SqlText.texts(own, """
                    SELECT CASE WHEN count(*) = 0 THEN 'infinity'
                                WHEN bool_or(code = 'input_vanished' OR (granule_id IS NOT NULL AND code <> 'filter_failed')) THEN '-infinity'
                                ELSE min(rejected_at)::VARCHAR END FROM""" + fresh).get(0);
            boolean none = since.equals("infinity");
            String later = " UNION ALL FROM weir.granules WHERE received_at >= TIMESTAMPTZ " + SqlText.literal(since);
            SqlText.execute(own, "CREATE TEMP VIEW granules AS " + added(WeirTable.GRANULES) + (none ? "" : later));
            SqlText.execute(own, "CREATE TEMP VIEW ledger AS " + (none ? added(WeirTable.LEDGER) : "FROM weir.ledger"));
            GranuleScope.define(own, snapshots.views.reachedBy(CatalogSqlView.OPEN_REJECTS.viewName()));
            SqlText.execute(own, """
                    CREATE OR REPLACE TABLE changed.open_rejects AS
                    FROM open_rejects SEMI JOIN (SELECT %1$s FROM (%2$s) UNION ALL SELECT %1$s FROM %3$s) USING (%1$s)
                    """.formatted(
                            REJECT, database.rowsOf(snapshots.published(PublishedView.OPEN_REJECTS)), fresh));
        }
    }

    private String added(WeirTable table) throws IOException {
        return database.rowsOf(table, unpublished.added().get(table));
    }
}
