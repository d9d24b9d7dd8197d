package dev.weir.catalog.table;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Maps;
import dev.weir.filter.ColumnType;
import dev.weir.filter.Declaration;
import dev.weir.model.workflow.CollectionSpec;
import dev.weir.model.workflow.FilterNames;
import dev.weir.model.workflow.FilterSpec;
import dev.weir.model.workflow.Workflow;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.CommitFailedException;

/**
 * The columns that each filter has ever declared in one catalog. The properties of {@code granules} keep them, so that
 * a query needs neither the workflow nor the filter's code. A filter may gain a column. It never loses one, and a column
 * never changes its type.
 */
public record FilterRegistry(SortedMap<String, Declaration> filters) {
    public static final FilterRegistry EMPTY = new FilterRegistry(new TreeMap<>());

    private static final String PREFIX = "weir.filter.";
    private static final int TRIES = 20;

    private record Stored(Map<String, String> columns, Map<String, String> rows) {}

    public static FilterRegistry in(Map<String, String> tableProperties) {
        SortedMap<String, Declaration> filters = new TreeMap<>();
        tableProperties.forEach((key, json) -> {
            if (key.startsWith(PREFIX)) {
                Stored stored = NoticeJson.read(json, Stored.class);
                filters.put(key.substring(PREFIX.length()), declaration(typed(stored.columns()), typed(stored.rows())));
            }
        });
        return new FilterRegistry(filters);
    }

    /** Of a workflow that was loaded with its programs asked. */
    public static FilterRegistry of(Workflow workflow) {
        FilterRegistry all = EMPTY;
        for (CollectionSpec collection : workflow.collections()) {
            for (FilterSpec filter : collection.allFilters().filters()) {
                all = all.with(filter.id(), filter.declared());
            }
        }
        return all;
    }

    /** Adds the columns that it lacks, and leaves the types of the others as they are. */
    public FilterRegistry with(String id, Declaration declared) {
        Declaration known = filters.getOrDefault(id, Declaration.EMPTY);
        Declaration all = declaration(
                joined(known.columns(), FilterNames.ownColumns(declared)), joined(known.rows(), declared.rows()));
        SortedMap<String, Declaration> more = new TreeMap<>(filters);
        if (!all.equals(Declaration.EMPTY)) {
            more.put(id, all);
        }
        return new FilterRegistry(more);
    }

    /** Throws IllegalArgumentException, with a message for the user, if a column has another type here. */
    public void requireSameTypes(String id, Declaration declared) {
        Declaration known = filters.getOrDefault(id, Declaration.EMPTY);
        requireSameTypes(id, known.columns(), declared.columns());
        requireSameTypes(id + "_rows", known.rows(), declared.rows());
    }

    /** Adds to the table's registry what that lacks. A site's mirror and the centre's own job may do so at once. */
    public void addTo(Table granules) {
        for (int tries = 1; ; tries++) {
            FilterRegistry before = in(granules.properties());
            FilterRegistry after = before;
            for (Map.Entry<String, Declaration> filter : filters.entrySet()) {
                after = after.with(filter.getKey(), filter.getValue());
            }
            if (after.equals(before)) {
                return;
            }
            try {
                TableOperations operations = ((BaseTable) granules).operations();
                TableMetadata base = operations.current();
                operations.commit(
                        base,
                        TableMetadata.buildFrom(base)
                                .setProperties(after.properties())
                                .build());
                return;
            } catch (CommitFailedException overtaken) {
                if (tries == TRIES) {
                    throw overtaken;
                }
                granules.refresh();
            }
        }
    }

    public Map<String, String> properties() {
        Map<String, String> properties = new TreeMap<>();
        filters.forEach((id, declared) -> properties.put(
                PREFIX + id,
                NoticeJson.JSON
                        .valueToTree(new Stored(
                                Maps.transformValues(declared.columns(), String::valueOf),
                                Maps.transformValues(declared.rows(), String::valueOf)))
                        .toString()));
        return properties;
    }

    private static void requireSameTypes(
            String owner, Map<String, ColumnType> known, Map<String, ColumnType> declared) {
        declared.forEach((name, type) -> checkArgument(
                known.getOrDefault(name, type) == type,
                "it declares %s.%s as %s, but that column has the type %s, in the catalog or in another collection. A column keeps its type, so give this one another name",
                owner,
                name,
                type,
                known.get(name)));
    }

    private static Declaration declaration(Map<String, ColumnType> columns, Map<String, ColumnType> rows) {
        return new Declaration(columns, rows, Set.of(), List.of(), "");
    }

    private static Map<String, ColumnType> typed(Map<String, String> names) {
        return Maps.transformValues(names, name -> ColumnType.named(name).orElseThrow());
    }

    private static Map<String, ColumnType> joined(Map<String, ColumnType> known, Map<String, ColumnType> further) {
        Map<String, ColumnType> all = new LinkedHashMap<>(known);
        further.forEach(all::putIfAbsent);
        return all;
    }
}
