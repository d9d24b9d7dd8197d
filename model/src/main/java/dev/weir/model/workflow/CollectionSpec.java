package dev.weir.model.workflow;

import java.io.Serializable;
import java.util.List;

/**
 * A named, versioned stream of granules.
 *
 * @param routes in order; the last one has no condition, so every granule matches one
 */
public record CollectionSpec(String name, String version, SourceSpec source, CameraSpec camera, List<Route> routes)
        implements Serializable {

    public CollectionSpec {
        routes = List.copyOf(routes);
    }

    public CollectionId id() {
        return new CollectionId(name, version);
    }
}
