package dev.weir.catalog.sql;

import com.google.common.collect.Maps;
import dev.weir.catalog.table.FilterRegistry;
import dev.weir.filter.ColumnType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/**
 * Writes the SQL and the schemas that give filters' results their types. The tables keep those results as JSON, so that
 * they are committed, mirrored and purged with the rows that hold them, whatever columns a filter has.
 */
record FilterViews(FilterRegistry registry) {
    private static final String REVISION = SqlText.KEY + ", revision";

    /** For each filter that has columns, the struct that {@code live_granules} has under its id. */
    Map<String, Type> columns() {
        Map<String, Type> structs = new LinkedHashMap<>();
        registry.filters().forEach((id, declared) -> {
            if (!declared.columns().isEmpty()) {
                structs.put(id, structOf(declared.columns()));
            }
        });
        return structs;
    }

    /** For each filter that has rows, their own columns. */
    Map<String, Types.StructType> rows() {
        return Maps.transformValues(
                Maps.filterValues(
                        registry.filters(), declared -> !declared.rows().isEmpty()),
                declared -> structOf(declared.rows()));
    }

    /** Adds those structs to a query of granules. */
    String withColumns(String granules) {
        if (columns().isEmpty()) {
            return granules;
        }
        String structs = columns().entrySet().stream()
                .map(filter -> "%s AS \"%s\""
                        .formatted(
                                parsed(
                                        "any_value(column_values) FILTER (filter_id = "
                                                + SqlText.literal(filter.getKey()) + ")",
                                        filter.getValue()),
                                filter.getKey()))
                .collect(Collectors.joining(", "));
        return """
                FROM (%s)
                LEFT JOIN (SELECT %2$s, %3$s FROM results WHERE newest AND status = 'ok' GROUP BY %2$s) USING (%2$s)
                """.formatted(granules, REVISION, structs);
    }

    /** {@code ID_rows_history} has the rows of every run, and {@code ID_rows} the newest of each live granule. */
    List<ViewSet.View> views() {
        List<ViewSet.View> views = new ArrayList<>();
        rows().forEach((id, struct) -> {
            String own = struct.fields().stream()
                    .map(field -> "one.\"%1$s\" AS \"%1$s\"".formatted(field.name()))
                    .collect(Collectors.joining(", "));
            views.add(new ViewSet.View(id + "_rows_history", """
                    SELECT %1$s, site, fingerprint, made_at, row_index, newest, %2$s
                    FROM (SELECT %1$s, site, fingerprint, made_at, newest, unnest(parsed) AS one, unnest(range(len(parsed))) AS row_index
                          FROM (SELECT *, %3$s AS parsed FROM results WHERE filter_id = %4$s))
                    """.formatted(
                    REVISION, own, parsed("row_values", Types.ListType.ofOptional(0, struct)), SqlText.literal(id))));
            views.add(new ViewSet.View(
                    id + "_rows",
                    "SELECT * EXCLUDE (newest) FROM %s_rows_history SEMI JOIN live_granules USING (%s) WHERE newest"
                            .formatted(id, REVISION)));
        });
        return views;
    }

    /** A value of another type, as from a site that declares the column differently, becomes null. */
    private static String parsed(String json, Type type) {
        return "from_json(" + json + ", " + SqlText.literal(structureOf(type)) + ")";
    }

    private static String structureOf(Type type) {
        return switch (type.typeId()) {
            case LIST -> "[" + structureOf(type.asListType().elementType()) + "]";
            case STRUCT ->
                type.asStructType().fields().stream()
                        .map(field -> "\"" + field.name() + "\": " + structureOf(field.type()))
                        .collect(Collectors.joining(", ", "{", "}"));
            default -> "\"" + SqlText.typeOf(type) + "\"";
        };
    }

    /** Its field ids mean nothing; {@link PublishedView} assigns them anew. */
    private static Types.StructType structOf(Map<String, ColumnType> columns) {
        return Types.StructType.of(columns.entrySet().stream()
                .map(column -> Types.NestedField.optional(0, column.getKey(), typeOf(column.getValue())))
                .toList());
    }

    private static Type typeOf(ColumnType type) {
        return switch (type) {
            case INT -> Types.LongType.get();
            case FLOAT -> Types.DoubleType.get();
            case TEXT -> Types.StringType.get();
            case BOOL -> Types.BooleanType.get();
            case TIME -> Types.TimestampType.withZone();
            default -> Types.ListType.ofOptional(0, typeOf(type.item()));
        };
    }
}
