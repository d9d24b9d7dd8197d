package dev.weir.app.sql;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.weir.catalog.View;
import dev.weir.catalog.WeirCatalog;
import dev.weir.catalog.file.DataFiles;
import dev.weir.catalog.file.DurableFileIO;
import dev.weir.catalog.table.WeirTable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Type;

/** Shows DuckDB the tables and views. The files of a table that is not on this machine come once a query names it. */
final class TableViews implements AutoCloseable {
    private final Connection connection;
    private final FileCache cache;
    private final Map<WeirTable, Table> unfetched = new EnumMap<>(WeirTable.class);

    TableViews(Connection connection, FileCache cache) {
        this.connection = connection;
        this.cache = cache;
    }

    /** Fixes the snapshots that all queries will see, and returns the folders that DuckDB must be able to read. */
    @CanIgnoreReturnValue
    List<Path> create(WeirCatalog catalog) throws IOException, SQLException {
        List<Path> folders = new ArrayList<>();
        // Later rows first: then every event and detection that a query sees has its granule.
        for (WeirTable which : List.of(WeirTable.LEDGER, WeirTable.REJECTS, WeirTable.DETECTIONS, WeirTable.GRANULES)) {
            Table table = catalog.load(which);
            if (DurableFileIO.isLocal(table.location())) {
                List<DataFile> files = DataFiles.of(table, table.currentSnapshot());
                define(
                        which.tableName(),
                        rowsOf(table, Lists.transform(files, file -> DurableFileIO.pathOf(file.location()))));
                folders.add(DurableFileIO.pathOf(table.location()));
            } else {
                String refusal = "error('Write the name " + which.tableName() + " out in the query.')";
                define(which.tableName(), columnsOf(table) + " WHERE " + refusal);
                unfetched.put(which, table);
                folders.add(cache.folder());
            }
        }
        defineViews();
        return folders;
    }

    void fetchFor(String query) throws SQLException {
        try {
            String reached = withItsViews(query);
            List<WeirTable> named = unfetched.keySet().stream()
                    .filter(which -> names(reached, which.tableName()))
                    .toList();
            for (WeirTable which : named) {
                Table table = requireNonNull(unfetched.remove(which));
                List<DataFile> files = DataFiles.of(table, table.currentSnapshot());
                define(which.tableName(), rowsOf(table, cache.fetch(Lists.transform(files, table.io()::newInputFile))));
            }
            if (!named.isEmpty()) {
                defineViews();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        cache.close();
    }

    /** A view uses only those before it, so one pass from the last finds them all. */
    private static String withItsViews(String query) throws IOException {
        String reached = query;
        for (View view : Lists.reverse(List.of(View.values()))) {
            if (names(reached, view.viewName())) {
                reached += " " + view.query();
            }
        }
        return reached;
    }

    private static boolean names(String sql, String name) {
        return Pattern.compile("(?i)\\b" + name + "\\b").matcher(sql).find();
    }

    private void defineViews() throws IOException, SQLException {
        for (View view : View.values()) {
            define(view.viewName(), view.query());
        }
    }

    private void define(String name, String query) throws SQLException {
        try (Statement sql = connection.createStatement()) {
            sql.execute("CREATE OR REPLACE VIEW " + name + " AS " + query);
        }
    }

    private static String rowsOf(Table table, List<Path> files) {
        if (files.isEmpty()) {
            return columnsOf(table) + " WHERE false";
        }
        return files.stream()
                .map(path -> CatalogSql.literal(path.toString().replaceAll("[*?\\[]", "[$0]")))
                .collect(Collectors.joining(", ", "FROM read_parquet([", "], hive_partitioning = false)"));
    }

    private static String columnsOf(Table table) {
        return table.schema().columns().stream()
                .map(column -> "NULL::" + typeOf(column.type()) + " AS \"" + column.name() + "\"")
                .collect(Collectors.joining(", ", "SELECT ", ""));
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
