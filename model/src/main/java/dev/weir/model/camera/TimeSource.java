package dev.weir.model.camera;

/** Where a frame's time came from. */
public enum TimeSource {
    EXIF,
    PATH,
    MODIFIED
}
