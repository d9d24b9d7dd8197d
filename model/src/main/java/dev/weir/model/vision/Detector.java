package dev.weir.model.vision;

import java.util.List;

/** Finds objects in pictures. An instance serves one thread. */
public interface Detector extends AutoCloseable {
    /** The longer side, in pixels, that pictures should be scaled to. */
    int inputSize();

    /** The objects of at least {@code minConfidence}, most confident first. */
    List<DetectedObject> detect(Picture picture, double minConfidence);

    @Override
    void close();
}
