package dev.weir.catalog.sql;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Narrows one DuckDB connection to some granules, so that reports, purges and publishing work out the views for those
 * alone. It does so with temporary tables and views that hide the real ones.
 */
public final class GranuleScope {
    private static final int MOST_COMMITS_NAMED = 500;

    private GranuleScope() {}

    /**
     * {@code keys} is a query with a column {@code granule_id}. Unless it is {@code whole}, it lacks the rows
     * of operations as a whole, and frames, notices, event ids and the addresses of copies, which are most of the bytes.
     */
    public static void to(Connection connection, ViewSet views, String keys, boolean whole) throws SQLException {
        SqlText.execute(
                connection, "CREATE OR REPLACE TEMP TABLE narrowed AS SELECT DISTINCT granule_id FROM (" + keys + ")");
        // Bloom filters answer for a constant only.
        List<String> ids = SqlText.texts(connection, "FROM narrowed WHERE granule_id IS NOT NULL LIMIT 2");
        String rows = ids.size() == 1
                ? " WHERE granule_id = " + SqlText.literal(ids.get(0))
                : " SEMI JOIN narrowed USING (granule_id)";
        keep(
                connection,
                "granules",
                whole ? "*" : without("inputs", "input_files", "files", "spool_key", "filter_results"),
                rows);
        keep(connection, "ledger", whole ? "*" : without("notice", "event_id", "uri", "object_key"), rows);
        if (whole) {
            keepMoves(connection);
            if (SqlText.anyRow(connection, "FROM temp.ledger WHERE operation_id IS NOT NULL")) {
                String steps = "FROM weir.ledger WHERE granule_id IS NULL AND operation_id IS NOT NULL";
                SqlText.execute(connection, "INSERT INTO temp.ledger " + steps);
            }
        }
        define(connection, views.all);
    }

    /** For the published views alone, which need neither frames nor notices. {@code keys} is a table or a subquery. */
    static void forPublishing(Connection connection, ViewSet views, String keys) throws SQLException {
        String rows = " SEMI JOIN " + keys + " USING (" + SqlText.KEY + ")";
        keep(connection, "granules", without("inputs", "input_files"), rows);
        keep(connection, "ledger", without("notice", "event_id"), rows);
        keepMoves(connection);
        define(connection, views.reachedBy(PublishedView.namesOf(PublishedView.byGranule(views.published))));
    }

    static void define(Connection connection, List<ViewSet.View> views) throws SQLException {
        for (ViewSet.View view : views) {
            SqlText.execute(connection, "CREATE TEMP VIEW IF NOT EXISTS " + view.name() + " AS " + view.query());
        }
    }

    /** A tier's move is about no one granule, and changes the uri of each copy in it. */
    private static void keepMoves(Connection connection) throws SQLException {
        SqlText.execute(connection, "INSERT INTO temp.ledger FROM weir.ledger WHERE event = 'tier_moved'");
    }

    /** Selects null for these columns, so that they keep their types and are not read. */
    private static String without(String... columns) {
        return Stream.of(columns)
                .map(column -> "if(false, %1$s, NULL) AS %1$s".formatted(column))
                .collect(Collectors.joining(", ", "* REPLACE (", ")"));
    }

    private static void keep(Connection connection, String table, String columns, String rows) throws SQLException {
        SqlText.execute(
                connection,
                "CREATE OR REPLACE TEMP TABLE %s AS SELECT %s %s"
                        .formatted(table, columns, from(connection, table, rows)));
    }

    /** A FROM clause for the table's rows that meet a join or a condition. It first finds their commits, from few columns, so that only those are read whole. */
    static String from(Connection connection, String table, String rows) throws SQLException {
        String times = "SELECT DISTINCT epoch_us(written_at) FROM weir." + table + rows + " ORDER BY 1";
        List<String> commits = Lists.transform(SqlText.times(connection, times), SqlText::literal);
        String written = commits.isEmpty()
                ? "false"
                : commits.size() <= MOST_COMMITS_NAMED
                        ? "written_at IN (" + String.join(", ", commits) + ")"
                        : "written_at BETWEEN " + commits.get(0) + " AND " + Iterables.getLast(commits);
        return "FROM (FROM weir.%s WHERE %s)%s".formatted(table, written, rows);
    }
}
