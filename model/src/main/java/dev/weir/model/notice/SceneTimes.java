package dev.weir.model.notice;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * When a granule was observed and produced, to the microsecond.
 *
 * @param fromId whether the times are only those that the granule's id spells, which a metadata file overrides
 */
public record SceneTimes(
        @Nullable Instant begin,
        @Nullable Instant end,
        @Nullable Instant produced,
        boolean fromId) {
    public static final SceneTimes UNKNOWN = new SceneTimes(null, null, null, false);
}
