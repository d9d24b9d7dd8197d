package dev.weir.services.sql;

import com.google.common.collect.Lists;
import dev.weir.catalog.WeirCatalog;
import dev.weir.catalog.sql.GranuleScope;
import dev.weir.catalog.sql.HistoryQuery;
import dev.weir.catalog.sql.QueryDatabase;
import dev.weir.catalog.sql.RowAppender;
import dev.weir.catalog.sql.SqlText;
import dev.weir.model.workflow.CollectionId;
import dev.weir.services.RequestFailure;
import dev.weir.services.output.RowPrinter;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOFunction;

/**
 * Runs the services' queries in DuckDB, on the tables as they were when this was opened or last refreshed. One thread
 * uses an instance.
 */
public final class CatalogSql implements AutoCloseable {

    /** Selects the four columns that name a revision as one, for a record that has a {@code GranuleKey key}. */
    public static final String REVISION_KEY = "struct_pack(collection, version, granule_id, revision) AS key";

    /** A query that names one of these asks what there is. */
    private static final Pattern ABOUT_ALL =
            Pattern.compile("(?i)\\b(show|information_schema|duckdb_\\w+|query_table|query)\\b");

    private final QueryDatabase database;
    private final Connection connection;
    private final boolean ownsDatabase;

    private CatalogSql(QueryDatabase database, boolean ownsDatabase) throws SQLException {
        this.database = database;
        this.connection = database.connect();
        this.ownsDatabase = ownsDatabase;
    }

    /** The catalog must stay open for as long as this is. */
    public static CatalogSql open(WeirCatalog catalog) throws IOException, SQLException {
        return open(catalog, Map.of());
    }

    /** With DuckDB's own {@code settings}. */
    public static CatalogSql open(WeirCatalog catalog, Map<String, String> settings) throws IOException, SQLException {
        return new CatalogSql(QueryDatabase.open(catalog, settings), true);
    }

    /** One of many, each for its own thread. */
    public static CatalogSql on(QueryDatabase shared) throws SQLException {
        return new CatalogSql(shared, false);
    }

    /** A further one, which sees only the granules whose ids the query gives, and so answers quickly; see {@link GranuleScope#to}. */
    public CatalogSql narrowedTo(String ids, boolean whole) throws SQLException {
        database.prepareFor("granules ledger rejects " + ids);
        CatalogSql narrow = on(database);
        try {
            GranuleScope.to(narrow.connection, database.views(), ids, whole);
            return narrow;
        } catch (SQLException | RuntimeException e) {
            narrow.close();
            throw e;
        }
    }

    /** Runs a user's query, which must be a single one that only reads, into a printer that is made for its columns. */
    public void print(String query, IOFunction<List<String>, RowPrinter> printers) throws IOException, SQLException {
        UserSqlCheck.requireOneSelect(this, query);
        try (PreparedStatement statement = prepareForUser(query);
                ResultSet rows = statement.executeQuery()) {
            RowPrinter printer = printers.apply(SqlValues.columnsOf(rows));
            while (rows.next()) {
                printer.row(SqlValues.of(rows));
            }
            printer.finish();
        }
    }

    /** Runs one of Weir's own queries. A record is made from a row's named columns, and any other type from its only column. */
    public <T> List<T> list(Class<T> type, String query, Object... parameters) throws SQLException {
        return Lists.newArrayList(records(type, query, parameters));
    }

    /** As {@link #list}, for a query that gives exactly one row. */
    public <T> T one(Class<T> type, String query, Object... parameters) throws SQLException {
        return list(type, query, parameters).get(0);
    }

    /** As {@link #list}, for results too large for the heap. Each pass runs the query, so this must still be open. */
    public <T> Iterable<T> stream(Class<T> type, String query, Object... parameters) {
        return () -> {
            try {
                return records(type, query, parameters);
            } catch (SQLException e) {
                throw RequestFailure.failed(String.valueOf(e.getMessage()));
            }
        };
    }

    /** The number of rows in what may follow a {@code FROM}. */
    public long count(String rows, Object... parameters) throws SQLException {
        return one(Long.class, "SELECT count(*) FROM " + rows, parameters);
    }

    /** Keeps a query's rows outside the heap, as a table that outlasts {@link #refresh}. */
    public void keep(String name, String query) throws SQLException {
        database.prepareFor(query);
        // Unless it is prepared, DuckDB tells of a mistyped name only behind an error of its own driver.
        try (PreparedStatement sql =
                connection.prepareStatement("CREATE OR REPLACE TEMP TABLE " + name + " AS " + query)) {
            sql.execute();
        }
    }

    /** Creates a table like those of {@link #keep}, and returns what fills it. */
    public RowAppender fill(String name, String columns) throws SQLException {
        SqlText.execute(connection, "CREATE OR REPLACE TEMP TABLE " + name + " (" + columns + ")");
        return new RowAppender(connection, name);
    }

    /** Folds the history of each granule that a query gives, as the job does. */
    public void fold(String granules, HistoryQuery.Visitor visitor) throws SQLException {
        fold(granules, "granule_id", "false", visitor);
    }

    /** The same in a given order, and without the derived blobs of the granules that meet {@code primariesOnly}. */
    public void fold(String granules, String order, String primariesOnly, HistoryQuery.Visitor visitor)
            throws SQLException {
        database.prepareFor("granules ledger");
        keep(
                "folded",
                "SELECT %s, row_number() OVER (ORDER BY %s) AS n, %s AS primaries_only FROM (%s)"
                        .formatted(SqlText.KEY, order, primariesOnly, granules));
        HistoryQuery.forEach(connection, "folded", visitor);
    }

    /** From now on, queries see all that was committed before this call. */
    public void refresh() {
        database.refresh();
    }

    /** As {@link #keep}, for a query around a user's own, which is stopped at the {@code limit}. */
    public void keep(String name, String query, String usersQuery, Duration limit) throws SQLException {
        // Its faults are then told of the query as the user wrote it.
        prepareForUser(usersQuery).close();
        try (Statement sql = connection.createStatement()) {
            sql.setQueryTimeout((int) limit.toSeconds());
            sql.execute("CREATE OR REPLACE TEMP TABLE " + name + " AS " + query);
        }
    }

    @Override
    public void close() throws SQLException {
        try (QueryDatabase owned = ownsDatabase ? database : null) {
            connection.close();
        }
    }

    /** An SQL condition on the columns {@code collection} and {@code version}. */
    public static String condition(CollectionId id) {
        return "(collection = " + literal(id.name()) + " AND version = " + literal(id.version()) + ")";
    }

    /** The texts as literals, with commas between them. */
    public static String literals(Stream<String> texts) {
        return texts.distinct().map(CatalogSql::literal).collect(Collectors.joining(", "));
    }

    public static String literal(String text) {
        return SqlText.literal(text);
    }

    private <T> Iterator<T> records(Class<T> type, String query, Object... parameters) throws SQLException {
        database.prepareFor(query);
        PreparedStatement statement = connection.prepareStatement(query);
        for (int i = 0; i < parameters.length; i++) {
            statement.setObject(i + 1, parameters[i]);
        }
        return new QueryResults<>(type, statement);
    }

    private PreparedStatement prepareForUser(String query) throws SQLException {
        database.prepareFor(ABOUT_ALL.matcher(query).find() ? database.everything() : query);
        try {
            return connection.prepareStatement(query);
        } catch (SQLException refused) {
            // For a mistyped name DuckDB suggests the closest one, which it finds only among those that are defined.
            database.prepareFor(database.everything());
            return connection.prepareStatement(query);
        }
    }
}
