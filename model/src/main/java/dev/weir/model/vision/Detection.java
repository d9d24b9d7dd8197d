package dev.weir.model.vision;

import dev.weir.model.granule.GranuleKey;
import java.time.Instant;

/**
 * A row of {@code detections}: an object in the still or clip that the granule holds under the name {@code frame}.
 *
 * @param filterId of the filter that found it; empty in rows that are older than filters
 */
public record Detection(
        GranuleKey granule, String camera, String frame, Instant frameTime, DetectedObject object, String filterId) {}
