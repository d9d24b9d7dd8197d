package dev.weir.model.camera;

import dev.weir.model.vision.DetectedObject;

/** An object, and the position in its chunk of the frame that shows it. */
public record Sighting(int frame, DetectedObject object) {}
