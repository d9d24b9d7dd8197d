package dev.weir.model.granule;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A time-bounded set of blobs.
 *
 * @param footage null unless it is a camera chunk
 * @param spoolKey the folder of the spool that holds its blobs until they reach a tier
 */
public record Granule(
        GranuleKey key,
        String site,
        Timeline timeline,
        @Nullable Footage footage,
        List<Blob> blobs,
        List<GranuleInput> inputs,
        String spoolKey) {

    /** The size of all its blobs. */
    public long sizeBytes() {
        return blobs.stream().mapToLong(Blob::sizeBytes).sum();
    }
}
