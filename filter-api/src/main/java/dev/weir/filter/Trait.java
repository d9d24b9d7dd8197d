package dev.weir.filter;

/** Something that a filter does besides giving columns, rows and blobs, and that it must declare. */
public enum Trait {
    /** It finds objects in frames. */
    DETECTIONS,
    /** It keeps state for each camera, and needs that camera's chunks in the order of their times. */
    STATE,
    /** It is a transform, and gives files that take the place of a granule's own. */
    REPLACEMENTS,
    /** It has a check of its own for those files. */
    CHECK
}
