package dev.weir.model.granule;

/** Whether a blob holds the raw bytes or something that Weir made from them. */
public enum BlobKind {
    PRIMARY,
    DERIVED
}
