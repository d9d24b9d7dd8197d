package dev.weir.model.workflow;

import static java.util.Objects.requireNonNullElse;

import dev.weir.filter.Trait;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A named, versioned stream of granules.
 *
 * @param camera the defaults, where it takes no frames
 * @param routes for camera chunks, in order; the last one has no condition, so every granule matches one
 * @param granules the defaults, where it takes no notices
 * @param tiering by tier, what takes the place of the tier's own policy
 * @param filters null where the workflow lists none
 */
public record CollectionSpec(
        String name,
        String version,
        SourceSpec source,
        Intake intake,
        CameraSpec camera,
        List<Route> routes,
        GranuleSpec granules,
        RolloffSpec rolloff,
        Map<String, Tiering> tiering,
        @Nullable FilterGraph filters)
        implements Serializable {

    /** What a collection reads from its source. */
    public enum Intake {
        FRAMES,
        NOTICES,
        /** Its workflow does not say, so its folder may hold either. */
        EITHER
    }

    public CollectionSpec {
        routes = List.copyOf(routes);
        tiering = Map.copyOf(tiering);
    }

    public CollectionId id() {
        return new CollectionId(name, version);
    }

    public boolean takesFrames() {
        return intake != Intake.NOTICES;
    }

    public boolean takesNotices() {
        return intake != Intake.FRAMES;
    }

    /** The filters that its footage goes through, or those of its satellite granules. */
    public FilterGraph filtersOf(boolean footage) {
        return requireNonNullElse(filters, footage ? FilterGraph.FOR_FOOTAGE : FilterGraph.NONE);
    }

    /** Those of its footage, unless it takes only satellite granules. */
    public FilterGraph allFilters() {
        return filtersOf(takesFrames());
    }

    /** Whether a filter keeps state, and so needs each camera's chunks in the order of their times. */
    public boolean keepsOrder() {
        return !filtersWithState().isEmpty();
    }

    /** Their ids. */
    public List<String> filtersWithState() {
        return allFilters().with(Trait.STATE).ids();
    }
}
