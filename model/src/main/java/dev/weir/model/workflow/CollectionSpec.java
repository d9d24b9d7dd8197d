package dev.weir.model.workflow;

import java.io.Serializable;
import java.util.List;
import java.util.Map;

/**
 * A named, versioned stream of granules.
 *
 * @param camera the defaults, where it takes no frames
 * @param routes for camera chunks, in order; the last one has no condition, so every granule matches one
 * @param granules the defaults, where it takes no notices
 * @param tiering by tier, what takes the place of the tier's own policy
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
        Map<String, Tiering> tiering)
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
}
