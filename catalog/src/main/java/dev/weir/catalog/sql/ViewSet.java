package dev.weir.catalog.sql;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import dev.weir.catalog.CatalogSqlView;
import dev.weir.catalog.table.FilterRegistry;
import dev.weir.catalog.table.WeirTable;
import dev.weir.model.naming.StoredNames;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The SQL views of one catalog: those of {@link CatalogSqlView}, and those that its filters add. */
public final class ViewSet {
    /** A view may read only the tables, and the views that stand before it. */
    record View(String name, String query) {}

    private static final Supplier<List<View>> FIXED = Suppliers.memoize(() -> Stream.of(CatalogSqlView.values())
            .map(view -> new View(view.viewName(), view.query()))
            .toList());

    final List<View> all = new ArrayList<>();
    final List<PublishedView> published;

    private final Supplier<String> fingerprint;

    ViewSet(FilterRegistry registry) {
        FilterViews filters = new FilterViews(registry);
        String live = CatalogSqlView.LIVE_GRANULES.viewName();
        FIXED.get()
                .forEach(view ->
                        all.add(view.name().equals(live) ? new View(live, filters.withColumns(view.query())) : view));
        all.addAll(filters.views());
        published = PublishedView.all(filters);
        fingerprint = Suppliers.memoize(() -> StoredNames.hash(Stream.concat(
                        reachedBy(PublishedView.namesOf(published)).stream().map(View::query),
                        Stream.of(WeirTable.values())
                                .map(table -> table.schema().toString()))
                .toArray()));
    }

    static boolean names(String sql, String name) {
        return Pattern.compile("(?i)\\b" + name + "\\b").matcher(sql).find();
    }

    /** The names of the tables and views that it reads. */
    String uses(View view) {
        String query = view.query().replaceAll("--.*", "");
        Stream<String> tables =
                Stream.of(WeirTable.values()).map(WeirTable::tableName).filter(name -> !name.equals("detections"));
        Stream<String> earlier =
                all.stream().takeWhile(other -> !other.equals(view)).map(View::name);
        return Stream.concat(tables, earlier).filter(name -> reads(query, name)).collect(Collectors.joining(" "));
    }

    /** Returns the views that {@code sql} names and all that those read, in the order of their definition. */
    List<View> reachedBy(String sql) {
        Deque<View> reached = new ArrayDeque<>();
        String names = sql;
        for (View view : Lists.reverse(all)) {
            if (names(names, view.name())) {
                reached.push(view);
                names += " " + uses(view);
            }
        }
        return List.copyOf(reached);
    }

    /** Differs where the published views may give other rows: in another release, or once a filter has gained a column. */
    String fingerprint() {
        return fingerprint.get();
    }

    /** A view has columns with the names of other views, so only a name after {@code FROM} or {@code JOIN} counts. */
    private static boolean reads(String query, String name) {
        return Pattern.compile("\\b(FROM|JOIN)\\s+" + name + "\\b")
                .matcher(query)
                .find();
    }
}
