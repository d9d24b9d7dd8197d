package dev.weir.model.granule;

/** One stored object of a granule. */
public record Blob(String name, BlobKind kind, long sizeBytes, String sha256) {}
