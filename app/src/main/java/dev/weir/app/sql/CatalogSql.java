package dev.weir.app.sql;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.app.CommandFailure;
import dev.weir.app.output.Json;
import dev.weir.app.output.RowPrinter;
import dev.weir.catalog.View;
import dev.weir.catalog.WeirCatalog;
import dev.weir.catalog.file.DataFiles;
import dev.weir.catalog.file.DurableFileIO;
import dev.weir.catalog.table.WeirTable;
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
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Type;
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

    private final Connection connection;

    private CatalogSql(Connection connection) {
        this.connection = connection;
    }

    public static CatalogSql open(WeirCatalog catalog) throws IOException, SQLException {
        Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        try (Statement sql = connection.createStatement()) {
            sql.execute("SET autoinstall_known_extensions = false; SET autoload_known_extensions = false");
            sql.execute("SET TimeZone = 'UTC'; CREATE SCHEMA weir; USE weir");
            Path spill = Path.of(System.getProperty("java.io.tmpdir"), "weir-sql-" + UUID.randomUUID());
            sql.execute("SET temp_directory = " + literal(spill.toString()));
            List<String> folders = new ArrayList<>();
            // Later rows first: then every event and detection that a query sees has its granule.
            for (WeirTable which :
                    List.of(WeirTable.LEDGER, WeirTable.REJECTS, WeirTable.DETECTIONS, WeirTable.GRANULES)) {
                Table table = catalog.load(which);
                sql.execute("CREATE VIEW " + which.tableName() + " AS " + rowsOf(table));
                folders.add(literal(DurableFileIO.pathOf(table.location()) + "/"));
            }
            for (View view : View.values()) {
                sql.execute("CREATE VIEW " + view.viewName() + " AS " + view.query());
            }
            sql.execute("SET allowed_directories = [" + String.join(", ", folders) + "]");
            sql.execute("SET enable_external_access = false; SET lock_configuration = true");
            return new CatalogSql(connection);
        } catch (IOException | SQLException | RuntimeException e) {
            connection.close();
            throw e;
        }
    }

    /** Runs a user's query, which must be a single one that only reads. */
    public void print(String query, Printers printers) throws IOException, SQLException {
        requireOneSelect(query);
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(query)) {
            RowPrinter printer = printers.open(columnsOf(rows));
            while (rows.next()) {
                printer.row(SqlValues.of(rows));
            }
            printer.finish();
        }
    }

    /** Runs one of Weir's own queries, and makes a record of each row by its column names. */
    public <T> List<T> list(Class<T> type, String query, Object... parameters) throws SQLException {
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
        connection.close();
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

    private static String rowsOf(Table table) throws IOException {
        List<DataFile> files = DataFiles.of(table, table.currentSnapshot());
        if (files.isEmpty()) {
            return table.schema().columns().stream()
                    .map(column -> "NULL::" + typeOf(column.type()) + " AS \"" + column.name() + "\"")
                    .collect(Collectors.joining(", ", "SELECT ", " WHERE false"));
        }
        return files.stream()
                .map(file -> DurableFileIO.pathOf(file.location()).toString())
                .map(path -> literal(path.replaceAll("[*?\\[]", "[$0]")))
                .collect(Collectors.joining(", ", "FROM read_parquet([", "], hive_partitioning = false)"));
    }

    private static String typeOf(Type type) {
        return switch (type.typeId()) {
            case STRING -> "VARCHAR";
            case LONG -> "BIGINT";
            case TIMESTAMP -> "TIMESTAMPTZ";
            case LIST -> typeOf(type.asListType().elementType()) + "[]";
            case MAP ->
                "MAP(" + typeOf(type.asMapType().keyType()) + ", "
                        + typeOf(type.asMapType().valueType()) + ")";
            case STRUCT ->
                type.asStructType().fields().stream()
                        .map(field -> "\"" + field.name() + "\" " + typeOf(field.type()))
                        .collect(Collectors.joining(", ", "STRUCT(", ")"));
            default -> type.typeId().name();
        };
    }
}
