package dev.weir.model.workflow;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sends the granules that match a CEL condition to a tier.
 *
 * @param when the condition, or null to match every granule
 * @param priority 1 or more; a lower number moves first
 * @param blobs for the derived blobs that do not go to the first tier at this priority
 */
public record Route(@Nullable String when, int priority, String tier, List<BlobRoute> blobs) implements Serializable {
    public Route {
        blobs = List.copyOf(blobs);
    }

    public Route(@Nullable String when, int priority, String tier) {
        this(when, priority, tier, List.of());
    }
}
