package dev.weir.model.granule;

import dev.weir.model.naming.StoredNames;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What one further run of filters has made of a stored granule. The results and blobs are its own. The other parts say
 * how the granule stands after it, so the newest alone tells that.
 *
 * @param id unique to this run; the names of its blobs begin with it
 * @param detectionsId the id of the run whose detections count; null while those of the first run do
 */
public record Reprocessing(
        String id,
        List<FilterResult> results,
        List<Blob> blobs,
        DetectionSummary summary,
        Routing routing,
        @Nullable String detectionsId) {
    /** No filter's id has a hyphen, so no other blob's name begins with this. */
    public static final String ID_PREFIX = "rerun-";

    public static String newId() {
        return ID_PREFIX + StoredNames.hash(UUID.randomUUID()).substring(0, 12);
    }
}
