package dev.weir.model.granule;

/** One stored object of a granule. */
public record Blob(String name, BlobKind kind, long sizeBytes, String sha256) {
    /** The name of a chunk's small picture. */
    public static final String THUMBNAIL = "thumbnail.jpg";

    /** The name of a chunk's copy of its detections. */
    public static final String DETECTIONS = "detections.parquet";

    /** The name that a route or a user knows it by, which lacks the id of the reprocessing that made it. */
    public String plainName() {
        return name.startsWith(Reprocessing.ID_PREFIX) ? name.substring(name.indexOf('/') + 1) : name;
    }

    /** Whether a filter gave it, under its own id or in a reprocessing. No input gives such a blob again. */
    public boolean isOfAFilter() {
        return kind == BlobKind.DERIVED && name.contains("/");
    }
}
