package dev.weir.model.workflow;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import dev.weir.filter.Declaration;
import dev.weir.filter.Trait;
import java.io.Serializable;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One step of a collection's {@link FilterGraph}.
 *
 * @param when a CEL condition, or null to run on every granule
 * @param declaration null unless it is built in, or the workflow was loaded with its programs asked
 */
public record FilterSpec(
        String id,
        FilterCode code,
        List<String> after,
        @Nullable String when,
        @Nullable Declaration declaration) implements Serializable {
    public FilterSpec {
        after = List.copyOf(after);
    }

    static FilterSpec of(BuiltInFilter code, BuiltInFilter... after) {
        return new FilterSpec(
                code.key(), code, Stream.of(after).map(BuiltInFilter::key).toList(), null, code.declaration());
    }

    /** For the job and for whatever else runs filters, which load the workflow with its programs asked. */
    public Declaration declared() {
        return requireNonNull(declaration, () -> "the filter " + id + " was not asked for its declaration");
    }

    /** The columns of {@code granules} that it fills, such as {@code human_percent}. */
    public Set<String> standardColumns() {
        Set<String> filled =
                new TreeSet<>(Sets.intersection(declared().columns().keySet(), FilterNames.STANDARD.keySet()));
        if (declared().has(Trait.DETECTIONS)) {
            filled.add(FilterNames.COUNTS);
        }
        return filled;
    }
}
