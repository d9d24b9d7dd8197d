package dev.weir.model.workflow;

import java.io.Serializable;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What happens to a granule some time after its arrival in a tier. With neither {@code to} nor {@code delete}, nothing.
 *
 * @param to a later tier
 * @param delete whether it rolls off
 * @param transform takes the place of the original, in {@code to}
 * @param plugin the user's class that {@code transform} names, if it names one
 * @param filter the filter that {@code transform} names, if it names one
 */
public record Tiering(
        Duration after,
        @Nullable String to,
        boolean delete,
        @Nullable Reduction transform,
        @Nullable PluginSpec plugin,
        @Nullable FilterProgram filter)
        implements Serializable {
    public static final Tiering NONE = new Tiering(Duration.ZERO, null, false, null);

    /** Without a user's code. */
    public Tiering(Duration after, @Nullable String to, boolean delete, @Nullable Reduction transform) {
        this(after, to, delete, transform, null, null);
    }
}
