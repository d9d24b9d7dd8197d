package dev.weir.model.alarm;

import dev.weir.model.workflow.CollectionId;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/**
 * How one filter has fared on the latest granules of one collection.
 *
 * @param runs oldest first, and one for each granule
 */
public record FilterHealth(CollectionId collection, String filterId, List<Run> runs) {
    private static final int RUNS_KEPT = 20;
    private static final int FAILURES_THAT_ALARM = 3;

    /** The filter's latest run on one granule. */
    public record Run(String granuleId, boolean failed) {}

    /** A redrive's result takes the place of the failure that it makes good. */
    public FilterHealth with(Run run) {
        List<Run> all = Stream.concat(
                        runs.stream().filter(other -> !other.granuleId().equals(run.granuleId())), Stream.of(run))
                .toList();
        return new FilterHealth(
                collection, filterId, List.copyOf(all.subList(Math.max(0, all.size() - RUNS_KEPT), all.size())));
    }

    AlarmKey key() {
        return new AlarmKey(AlarmKind.FILTER_FAILING, collection, filterId);
    }

    /** The alarm rises at the third failure, and clears when none is left. */
    ConditionResult finding() {
        long failures = runs.stream().filter(Run::failed).count();
        String name = "the filter " + filterId + " of " + collection;
        if (failures >= FAILURES_THAT_ALARM) {
            return ConditionResult.bad(
                    key(),
                    name + " has failed on " + failures + " of its last " + runs.size()
                            + " granules; see weir rejects --code filter_failed",
                    Duration.ZERO);
        }
        return failures == 0
                ? ConditionResult.good(key(), name + " gives results", Duration.ZERO)
                : ConditionResult.unknown(key());
    }
}
