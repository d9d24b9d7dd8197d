package dev.weir.model.workflow;

import com.google.common.collect.Lists;
import dev.weir.filter.Trait;
import java.io.Serializable;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** A collection's filters, in an order in which each stands behind all that it comes after. */
public record FilterGraph(List<FilterSpec> filters) implements Serializable {
    public static final FilterGraph NONE = new FilterGraph(List.of());

    /** What camera footage goes through where its collection lists no filters. */
    public static final FilterGraph FOR_FOOTAGE = new FilterGraph(List.of(
            FilterSpec.of(BuiltInFilter.OBJECT_DETECTOR),
            FilterSpec.of(BuiltInFilter.HUMAN_DETECTOR, BuiltInFilter.OBJECT_DETECTOR),
            FilterSpec.of(BuiltInFilter.THUMBNAIL, BuiltInFilter.OBJECT_DETECTOR)));

    public FilterGraph {
        filters = List.copyOf(filters);
    }

    public List<String> ids() {
        return filters.stream().map(FilterSpec::id).toList();
    }

    public Optional<FilterSpec> find(String id) {
        return filters.stream().filter(filter -> filter.id().equals(id)).findFirst();
    }

    /** Whether the declaration of each filter is known. */
    public boolean isDeclared() {
        return filters.stream().allMatch(filter -> filter.declaration() != null);
    }

    public boolean uses(BuiltInFilter code) {
        return filters.stream().anyMatch(filter -> filter.code().equals(code));
    }

    public boolean hasPrograms() {
        return filters.stream().anyMatch(filter -> filter.code() instanceof FilterProgram);
    }

    public FilterGraph with(Trait trait) {
        return only(filter -> filter.declared().has(trait));
    }

    public boolean isEmpty() {
        return filters.isEmpty();
    }

    /** All that the filter comes after, directly or through others. */
    public FilterGraph before(FilterSpec filter) {
        Set<String> ids = new HashSet<>(filter.after());
        Lists.reverse(filters).stream()
                .filter(other -> ids.contains(other.id()))
                .forEachOrdered(other -> ids.addAll(other.after()));
        return only(other -> ids.contains(other.id()));
    }

    /** These filters, and all that come after one of them. */
    public FilterGraph from(Collection<String> ids) {
        return only(filter -> ids.contains(filter.id())
                || !Collections.disjoint(before(filter).ids(), ids));
    }

    public FilterGraph only(Predicate<FilterSpec> wanted) {
        return new FilterGraph(filters.stream().filter(wanted).toList());
    }
}
