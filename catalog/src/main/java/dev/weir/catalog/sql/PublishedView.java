package dev.weir.catalog.sql;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.weir.catalog.CatalogSqlView;
import dev.weir.catalog.table.FilterRegistry;
import dev.weir.catalog.table.WeirTable;
import dev.weir.model.workflow.FilterNames;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/**
 * A view that {@link ViewPublisher} keeps as an Iceberg table, for other engines and for quick answers.
 *
 * @param order rows that are close in this column tend to change together
 * @param columns the view's, in its order
 */
public record PublishedView(String name, String order, Map<String, Type> columns) {
    static final String OPEN_REJECTS = CatalogSqlView.OPEN_REJECTS.viewName();

    private static final Type TEXT = Types.StringType.get();
    private static final Type TIME = Types.TimestampType.withZone();
    private static final Type FLAG = Types.BooleanType.get();
    private static final Type NUMBER = Types.LongType.get();

    /** The tables that a catalog with these filters publishes. */
    public static List<TableIdentifier> identifiers(FilterRegistry registry) {
        return Lists.transform(all(new FilterViews(registry)), PublishedView::identifier);
    }

    static List<PublishedView> all(FilterViews filters) {
        PublishedView live = ofRevisions(CatalogSqlView.LIVE_GRANULES.viewName(), "written_at");
        WeirTable.GRANULES.schema().columns().stream()
                .filter(column -> FilterNames.OF_GRANULES.contains(column.name()))
                .forEach(column -> live.add(column.name(), column.type()));
        live.add("state tier", TEXT).add("held reduced pinned withdrawn", FLAG).add("detections_result_id", TEXT);
        filters.columns().forEach(live::add);
        PublishedView copies = ofRevisions(CatalogSqlView.COPIES.viewName(), "stored_at")
                .add("blob kind tier uri", TEXT)
                .add("size_bytes", NUMBER)
                .add("sha256", TEXT)
                .add("stored_at lease_expires_at", TIME)
                .add("transform order_id object_key", TEXT);
        PublishedView backlog = ofRevisions(CatalogSqlView.BACKLOG.viewName(), "age")
                .add("blob kind", TEXT)
                .add("size_bytes", NUMBER)
                .add("sha256", TEXT)
                .add("priority", Types.IntegerType.get())
                .add("routed_tier", TEXT)
                .add("age", TIME)
                .add("own_route", FLAG);
        PublishedView rejects = new PublishedView(OPEN_REJECTS, "rejected_at", new LinkedHashMap<>());
        WeirTable.REJECTS.schema().columns().forEach(column -> rejects.add(column.name(), column.type()));
        List<PublishedView> all = Lists.newArrayList(rejects, live, copies, backlog);
        filters.rows().forEach((id, own) -> {
            PublishedView rows = ofRevisions(id + "_rows", "made_at")
                    .add("fingerprint", TEXT)
                    .add("made_at", TIME)
                    .add("row_index", NUMBER);
            own.fields().forEach(field -> rows.add(field.name(), field.type()));
            all.add(rows);
        });
        return all;
    }

    /** Those whose rows about a granule depend only on that granule's own rows. */
    static List<PublishedView> byGranule(List<PublishedView> views) {
        return views.stream().filter(view -> !view.name.equals(OPEN_REJECTS)).toList();
    }

    static String namesOf(List<PublishedView> views) {
        return String.join(" ", Lists.transform(views, PublishedView::name));
    }

    TableIdentifier identifier() {
        return TableIdentifier.of(WeirTable.NAMESPACE, name);
    }

    private static PublishedView ofRevisions(String name, String order) {
        return new PublishedView(name, order, new LinkedHashMap<>())
                .add("collection version granule_id", TEXT)
                .add("revision", Types.IntegerType.get())
                .add("site", TEXT);
    }

    @CanIgnoreReturnValue
    private PublishedView add(String names, Type type) {
        Splitter.on(' ').split(names).forEach(column -> columns.put(column, type));
        return this;
    }

    /** All its columns are optional, since DuckDB writes them so. */
    Schema schema() {
        AtomicInteger ids = new AtomicInteger();
        return new Schema(columns.entrySet().stream()
                .map(column -> Types.NestedField.optional(
                        ids.incrementAndGet(), column.getKey(), loosened(column.getValue(), ids)))
                .toList());
    }

    private static Type loosened(Type type, AtomicInteger ids) {
        return switch (type.typeId()) {
            case LIST ->
                Types.ListType.ofOptional(
                        ids.incrementAndGet(), loosened(type.asListType().elementType(), ids));
            case MAP ->
                Types.MapType.ofOptional(
                        ids.incrementAndGet(),
                        ids.incrementAndGet(),
                        type.asMapType().keyType(),
                        type.asMapType().valueType());
            case STRUCT ->
                Types.StructType.of(type.asStructType().fields().stream()
                        .map(field -> Types.NestedField.optional(
                                ids.incrementAndGet(), field.name(), loosened(field.type(), ids)))
                        .toList());
            default -> type;
        };
    }
}
