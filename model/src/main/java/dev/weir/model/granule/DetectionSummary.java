package dev.weir.model.granule;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The columns of a chunk that filters fill.
 *
 * @param counts detections by label; null unless a filter has looked for any
 * @param humanPercent the share of frames with a person, from 0 to 100; null unless a filter gives it
 */
public record DetectionSummary(
        @Nullable Map<String, Integer> counts, @Nullable Double humanPercent, int framesInferred, int framesReused) {
    public static final DetectionSummary NONE = new DetectionSummary(null, null, 0, 0);
}
