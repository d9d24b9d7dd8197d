package dev.weir.model.catalog;

import dev.weir.model.granule.Detection;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.io.Serializable;

/** Writes a granule's detections as its derived blob. */
@FunctionalInterface
public interface DetectionsFormat extends Serializable {
    byte[] encode(List<Detection> detections, String site, Instant now) throws IOException;
}
