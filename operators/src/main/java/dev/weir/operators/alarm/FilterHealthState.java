package dev.weir.operators.alarm;

import static java.util.Objects.requireNonNull;

import dev.weir.model.alarm.FilterHealth;
import dev.weir.model.granule.FilterResult;
import dev.weir.model.granule.GranuleKey;
import dev.weir.model.workflow.Workflow;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.runtime.state.StateInitializationContext;

/** Keeps the {@link FilterHealth} of each filter of the workflow in operator state, from the results that are read back. */
final class FilterHealthState {
    private final Workflow workflow;
    private final ListState<FilterHealth> saved;
    private final Map<String, FilterHealth> filters = new HashMap<>();
    private final Set<String> changed = new HashSet<>();

    FilterHealthState(Workflow workflow, StateInitializationContext context) throws Exception {
        this.workflow = workflow;
        saved = context.getOperatorStateStore()
                .getListState(new ListStateDescriptor<>("filter-health", FilterHealth.class));
        saved.get().forEach(this::put);
    }

    /** A filter that did not run says nothing of its health. */
    void read(GranuleKey granule, List<FilterResult> results) {
        for (FilterResult result : results) {
            if (result.status() == FilterResult.Status.OK || result.status() == FilterResult.Status.FAILED) {
                FilterHealth none = new FilterHealth(granule.collectionId(), result.filterId(), List.of());
                put(filters.getOrDefault(keyOf(none), none)
                        .with(new FilterHealth.Run(granule.granuleId(), result.isMissing())));
            }
        }
    }

    /** Passes on each that has changed since the last call. */
    void report(Consumer<FilterHealth> out) {
        changed.forEach(key -> out.accept(requireNonNull(filters.get(key))));
        changed.clear();
    }

    void save() throws Exception {
        saved.update(List.copyOf(filters.values()));
    }

    private void put(FilterHealth health) {
        if (workflow.collection(health.collection())
                .flatMap(collection -> collection.allFilters().find(health.filterId()))
                .isPresent()) {
            filters.put(keyOf(health), health);
            changed.add(keyOf(health));
        }
    }

    private static String keyOf(FilterHealth health) {
        return health.collection().flat() + health.filterId();
    }
}
