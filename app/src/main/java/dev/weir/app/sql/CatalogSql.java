package dev.weir.app.sql;

import com.fasterxml.jackson.databind.JsonNode;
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
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The tables as they were when this was opened, and the views over them. DuckDB reads the Parquet files that Iceberg
 * plans, and can touch no other file.
 */
public final class CatalogSql implements AutoCloseable {
    /** Makes the printer once the columns are known. */
    @FunctionalInterface
    public interface Printers {
        RowPrinter open(List<String> columns) throws IOException;
    }

    private static final long CACHE_BYTES = 1L << 30;

    private final Connection connection;
    private final TableViews tables;

    private CatalogSql(Connection connection, TableViews tables) {
        this.connection = connection;
        this.tables = tables;
    }

    /** The catalog must stay open for as long as this is. */
    public static CatalogSql open(WeirCatalog catalog) throws IOException, SQLException {
        Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        Path temp = Path.of(System.getProperty("java.io.tmpdir"));
        CatalogSql opened = new CatalogSql(connection, new TableViews(connection, new FileCache(temp, CACHE_BYTES)));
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
            RowPrinter printer = printers.open(columnsOf(rows));
            while (rows.next()) {
                printer.row(SqlValues.of(rows));
            }
            printer.finish();
        }
    }

    /** Runs one of Weir's own queries, and makes a record of each row by its column names. */
    public <T> List<T> list(Class<T> type, String query, Object... parameters) throws SQLException {
        tables.fetchFor(query);
        try (PreparedStatement statement = connection.prepareStatement(query)) {
            for (int i = 0; i < parameters.length; i++) {
                statement.setObject(i + 1, parameters[i]);
            }
            try (ResultSet rows = statement.executeQuery()) {
                List<String> columns = columnsOf(rows);
                List<T> records = new ArrayList<>();
                while (rows.next()) {
                    Iterator<@Nullable Object> values = SqlValues.of(rows).iterator();
                    Map<String, @Nullable Object> row = new HashMap<>();
                    columns.forEach(column -> row.put(column, values.next()));
                    records.add(Json.MAPPER.convertValue(row, type));
                }
                return records;
            }
        }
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

    /** DuckDB serialises nothing but SELECT statements, which makes its own parser the judge. */
    private void requireOneSelect(String query) throws IOException, SQLException {
        String tree = list(Parsed.class, "SELECT json_serialize_sql(?::VARCHAR)::VARCHAR AS tree", query)
                .get(0)
                .tree();
        JsonNode parsed = Json.MAPPER.readTree(tree);
        if (parsed.path("error_type").asText().equals("parser")) {
            throw CommandFailure.usage(
                    "The query does not parse: " + parsed.path("error_message").asText());
        }
        if (parsed.path("statements").size() != 1) {
            throw CommandFailure.usage("weir sql is read-only, and takes one SELECT statement.");
        }
    }

    private static List<String> columnsOf(ResultSet rows) throws SQLException {
        List<String> columns = new ArrayList<>();
        for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
            columns.add(rows.getMetaData().getColumnLabel(i));
        }
        return columns;
    }
}
