package dev.weir.app.sql;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import dev.weir.app.CommandFailure;
import dev.weir.app.output.Json;
import dev.weir.app.output.RowPrinter;
import dev.weir.catalog.WeirCatalog;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Iterator;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;

/**
 * The tables as they were when this was opened or last refreshed, and the views over them. DuckDB reads the Parquet files that Iceberg
 * plans, and can touch no other file.
 */
public final class CatalogSql implements AutoCloseable {
    /** Makes the printer once the columns are known. */
    @FunctionalInterface
    public interface Printers {
        RowPrinter open(List<String> columns) throws IOException;
    }

    private static final long CACHE_BYTES = 1L << 30;

    private final WeirCatalog catalog;
    private final Connection connection;
    private final TableViews tables;

    private CatalogSql(WeirCatalog catalog, Connection connection, TableViews tables) {
        this.catalog = catalog;
        this.connection = connection;
        this.tables = tables;
    }

    /** The catalog must stay open for as long as this is. */
    public static CatalogSql open(WeirCatalog catalog) throws IOException, SQLException {
        Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        Path temp = Path.of(System.getProperty("java.io.tmpdir"));
        CatalogSql opened =
                new CatalogSql(catalog, connection, new TableViews(connection, new FileCache(temp, CACHE_BYTES)));
        try (Statement sql = connection.createStatement()) {
            sql.execute("SET autoinstall_known_extensions = false; SET autoload_known_extensions = false");
            sql.execute("SET TimeZone = 'UTC'; CREATE SCHEMA weir; USE weir");
            sql.execute("SET temp_directory = "
                    + literal(temp.resolve("weir-sql-" + UUID.randomUUID()).toString()));
            String folders = opened.tables.create(catalog).stream()
                    .map(folder -> literal(folder + "/"))
                    .collect(Collectors.joining(", "));
            sql.execute("SET allowed_directories = [" + folders + "]");
            sql.execute("SET enable_external_access = false; SET lock_configuration = true");
            return opened;
        } catch (IOException | SQLException | RuntimeException e) {
            opened.close();
            throw e;
        }
    }

    /** Runs a user's query, which must be a single one that only reads. */
    public void print(String query, Printers printers) throws IOException, SQLException {
        requireOneSelect(query);
        tables.fetchFor(query);
        try (PreparedStatement statement = connection.prepareStatement(query);
                ResultSet rows = statement.executeQuery()) {
            RowPrinter printer = printers.open(SqlValues.columnsOf(rows));
            while (rows.next()) {
                printer.row(SqlValues.of(rows));
            }
            printer.finish();
        }
    }

    /** Runs one of Weir's own queries, and makes a record of each row by its column names. */
    public <T> List<T> list(Class<T> type, String query, Object... parameters) throws SQLException {
        return Lists.newArrayList(records(type, query, parameters));
    }

    /** As {@link #list}, for results too large for the heap. Each pass runs the query, so this must still be open. */
    public <T> Iterable<T> stream(Class<T> type, String query, Object... parameters) {
        return () -> {
            try {
                return records(type, query, parameters);
            } catch (SQLException e) {
                throw CommandFailure.failed(String.valueOf(e.getMessage()));
            }
        };
    }

    /** The number of rows in what may follow a {@code FROM}. */
    public long count(String rows, Object... parameters) throws SQLException {
        return list(Counted.class, "SELECT count(*) AS count FROM " + rows, parameters)
                .get(0)
                .count();
    }

    /** Keeps a query's rows outside the heap, as a table that outlasts {@link #refresh}. */
    public void keep(String name, String query) throws SQLException {
        tables.fetchFor(query);
        try (Statement sql = connection.createStatement()) {
            sql.execute("CREATE OR REPLACE TEMP TABLE " + name + " AS " + query);
        }
    }

    /** From now on, queries see all that was committed before this call. */
    public void refresh() throws IOException, SQLException {
        tables.create(catalog);
    }

    /**
     * A user's condition in parentheses, which it cannot leave. It must parse without them, so that it closes none
     * that it did not open, and within them, so that it adds no clause or statement.
     */
    public String condition(String text) throws IOException, SQLException {
        String enclosed = "(" + text + "\n)";
        for (String form : List.of(text, enclosed)) {
            JsonNode parsed = parse("SELECT 1 WHERE " + form);
            if (parsed.path("statements").size() != 1) {
                throw CommandFailure.usage("--where takes one SQL condition, such as \"begin_time < '2024-07-01'\": "
                        + parsed.path("error_message").asText("this holds several statements"));
            }
        }
        return enclosed;
    }

    @Override
    public void close() throws SQLException {
        try (tables) {
            connection.close();
        }
    }

    public static String literal(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    private record Parsed(String tree) {}

    private record Counted(long count) {}

    private <T> Iterator<T> records(Class<T> type, String query, Object... parameters) throws SQLException {
        tables.fetchFor(query);
        PreparedStatement statement = connection.prepareStatement(query);
        for (int i = 0; i < parameters.length; i++) {
            statement.setObject(i + 1, parameters[i]);
        }
        return new Records<>(type, statement);
    }

    private void requireOneSelect(String query) throws IOException, SQLException {
        JsonNode parsed = parse(query);
        if (parsed.path("error_type").asText().equals("parser")) {
            throw CommandFailure.usage(
                    "The query does not parse: " + parsed.path("error_message").asText());
        }
        if (parsed.path("statements").size() != 1) {
            throw CommandFailure.usage("weir sql is read-only, and takes one SELECT statement.");
        }
    }

    /** DuckDB serialises nothing but SELECT statements, which makes its own parser the judge. */
    private JsonNode parse(String query) throws IOException, SQLException {
        return Json.MAPPER.readTree(list(Parsed.class, "SELECT json_serialize_sql(?::VARCHAR)::VARCHAR AS tree", query)
                .get(0)
                .tree());
    }
}
