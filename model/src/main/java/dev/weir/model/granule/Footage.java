package dev.weir.model.granule;

import java.util.Map;

/**
 * What a camera chunk shows.
 *
 * @param counts detections by label, over all frames
 * @param humanPercent the share of frames with a person, from 0 to 100
 * @param clockSuspect whether the camera's clock was plainly wrong
 */
public record Footage(
        String camera, int frameCount, Map<String, Integer> counts, double humanPercent, boolean clockSuspect) {}
