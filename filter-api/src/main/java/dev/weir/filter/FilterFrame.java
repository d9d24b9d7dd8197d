package dev.weir.filter;

import java.io.IOException;
import java.time.Instant;
import java.util.List;

/** A still, or one moment of a clip. Its pixels are decoded when they are first asked for. */
public interface FilterFrame {
    /** Its place among the granule's frames, from 0. */
    int index();

    /** The name of its still or its clip. */
    String name();

    Instant time();

    /** What the filters that this one comes after have found in it. */
    List<FrameObject> detections();

    /**
     * Gives the pixels that are asked for.
     *
     * @throws UnreadableFrameException if the frame cannot be decoded
     */
    Pixels pixels(PixelRequest request) throws IOException;
}
