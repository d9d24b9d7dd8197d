package dev.weir.model.granule;

import com.google.common.collect.Iterables;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What one filter made of one granule.
 *
 * @param fingerprint stands for the code, options and model that made it
 * @param columns a JSON object of its values. Like {@code rows}, it is empty in what the read-back delivers.
 * @param rows a JSON array of objects
 */
public record FilterResult(String filterId, String fingerprint, Status status, String columns, String rows) {
    /** How it ended. The names are stored, in lower case, so they never change. */
    public enum Status {
        OK,
        /** Its {@code when} did not hold. */
        SKIPPED,
        FAILED,
        /** It did not run, because a filter that it comes after has no result. */
        BLOCKED
    }

    public static FilterResult empty(String filterId, String fingerprint, Status status) {
        return new FilterResult(filterId, fingerprint, status, "{}", "[]");
    }

    /** Whether nobody knows what it would have given. */
    public boolean isMissing() {
        return status == Status.FAILED || status == Status.BLOCKED;
    }

    /** The newest of each filter. As in the view {@code results}, a missing result does not take the place of a good one. */
    public static List<FilterResult> newest(List<FilterResult> earlier, List<FilterResult> later) {
        Map<String, FilterResult> newest = new LinkedHashMap<>();
        for (FilterResult result : Iterables.concat(earlier, later)) {
            newest.merge(result.filterId(), result, (old, next) -> next.isMissing() && !old.isMissing() ? old : next);
        }
        return List.copyOf(newest.values());
    }
}
