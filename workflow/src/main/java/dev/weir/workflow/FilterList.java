package dev.weir.workflow;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import dev.weir.filter.Trait;
import dev.weir.model.routing.RouteCondition;
import dev.weir.model.workflow.BuiltInFilter;
import dev.weir.model.workflow.CollectionSpec.Intake;
import dev.weir.model.workflow.FilterGraph;
import dev.weir.model.workflow.FilterNames;
import dev.weir.model.workflow.FilterSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Puts a collection's filters in order, and checks them and its conditions against one another. */
final class FilterList {
    private static final int MOST_FILTERS = 100;

    private final Map<String, FilterSpec> listed = new LinkedHashMap<>();
    private final Map<String, YamlSection> sections = new HashMap<>();
    private final Map<String, FilterSpec> ordered = new LinkedHashMap<>();

    private FilterList() {}

    /** Empty where the collection lists none, as when all lines under the key are commented out. */
    static Optional<FilterGraph> read(YamlSection collection, Intake intake) {
        List<YamlSection> sections = collection.list(FilterKeys.FILTERS);
        if (sections.size() > MOST_FILTERS) {
            collection.report(FilterKeys.FILTERS, "has more than " + MOST_FILTERS + " filters");
            return Optional.empty();
        }
        FilterList list = new FilterList();
        sections.forEach(section -> FilterKeys.read(section).ifPresent(filter -> list.add(filter, section)));
        list.listed.values().forEach(filter -> list.place(filter, new ArrayList<>()));
        FilterGraph graph = new FilterGraph(List.copyOf(list.ordered.values()));
        graph.filters().forEach(filter -> list.check(filter, graph, intake));
        return collection.isList(FilterKeys.FILTERS) ? Optional.of(graph) : Optional.empty();
    }

    /**
     * Checks a condition that may read the results of these filters.
     *
     * @param remedy says what to do about a column that none of them gives
     * @throws IllegalArgumentException with a message for the user
     */
    static void checkCondition(String condition, FilterGraph visible, boolean footage, String remedy) {
        Set<String> reads = RouteCondition.compile(condition, visible).reads();
        if (!footage || !visible.isDeclared()) {
            return;
        }
        for (FilterSpec usual : FilterGraph.FOR_FOOTAGE.filters()) {
            for (String column : Sets.intersection(usual.standardColumns(), reads)) {
                checkArgument(
                        visible.filters().stream()
                                .anyMatch(filter -> filter.standardColumns().contains(column)),
                        "\"%s\" needs %s, which a filter such as %s gives; %s",
                        condition,
                        column,
                        usual.id(),
                        remedy);
            }
        }
    }

    private void add(FilterSpec filter, YamlSection section) {
        YamlSection earlier = sections.putIfAbsent(filter.id(), section);
        if (earlier == null) {
            listed.put(filter.id(), filter);
        } else {
            section.report(
                    FilterKeys.ID,
                    "the filter on line " + earlier.line() + " has the id \"" + filter.id() + "\" already");
        }
    }

    /** Places all that the filter comes after, and then the filter. {@code path} has those that wait for it. */
    private void place(FilterSpec filter, List<String> path) {
        if (ordered.containsKey(filter.id())) {
            return;
        }
        path.add(filter.id());
        for (String id : filter.after()) {
            FilterSpec earlier = listed.get(id);
            if (earlier == null) {
                sectionOf(filter)
                        .report(
                                FilterKeys.AFTER,
                                "there is no filter \"" + id + "\"; the ids are " + String.join(", ", listed.keySet()));
            } else if (path.contains(id)) {
                sectionOf(filter)
                        .report(
                                FilterKeys.AFTER,
                                "these filters form a cycle: "
                                        + String.join(" after ", path.subList(path.indexOf(id), path.size()))
                                        + " after " + id);
            } else {
                place(earlier, path);
            }
        }
        path.remove(filter.id());
        ordered.put(filter.id(), filter);
    }

    private void check(FilterSpec filter, FilterGraph graph, Intake intake) {
        YamlSection section = sectionOf(filter);
        FilterGraph before = graph.before(filter);
        String when = filter.when();
        if (when != null) {
            section.check(
                    FilterKeys.WHEN,
                    () -> checkCondition(when, before, intake != Intake.NOTICES, "list that filter under after"));
        }
        if (filter.declaration() == null) {
            return;
        }
        if (intake == Intake.NOTICES
                && (filter.code() instanceof BuiltInFilter || filter.declared().has(Trait.STATE))) {
            section.report(
                    FilterKeys.ID,
                    filter.id()
                            + (filter.code() instanceof BuiltInFilter
                                    ? " needs a camera's frames"
                                    : " keeps state for each camera")
                            + ", and this collection takes satellite granules");
        } else if (filter.code() == BuiltInFilter.HUMAN_DETECTOR
                && before.isDeclared()
                && before.with(Trait.DETECTIONS).isEmpty()) {
            section.report(
                    FilterKeys.AFTER,
                    "human_detector counts the people that an earlier filter has found; list the id of object_detector here");
        }
        for (String column : FilterNames.STANDARD.keySet()) {
            graph
                    .only(other -> other.declaration() != null
                            && other.standardColumns().contains(column))
                    .ids()
                    .stream()
                    .findFirst()
                    .filter(first -> !first.equals(filter.id())
                            && filter.standardColumns().contains(column))
                    .ifPresent(first -> section.report(
                            FilterKeys.ID,
                            filter.id() + " gives " + column + ", and so does " + first + "; keep one of the two"));
        }
    }

    private YamlSection sectionOf(FilterSpec filter) {
        return requireNonNull(sections.get(filter.id()));
    }
}
