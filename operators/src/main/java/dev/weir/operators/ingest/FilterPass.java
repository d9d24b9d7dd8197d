package dev.weir.operators.ingest;

import dev.weir.filters.run.Findings;
import dev.weir.model.camera.Chunk;
import dev.weir.model.granule.Granule;
import dev.weir.model.workflow.CollectionId;
import org.jspecify.annotations.Nullable;

/**
 * A granule on its way through its collection's filters.
 *
 * @param granule of a chunk it is provisional until the {@link Packer}, since a filter may yet find a frame to be bad
 * @param chunk null for a satellite granule
 */
public record FilterPass(Granule granule, @Nullable Chunk chunk, Findings findings) {
    /** Of a satellite granule. */
    public static FilterPass of(Granule granule) {
        return new FilterPass(granule, null, Findings.NONE);
    }

    public CollectionId collection() {
        return granule.key().collectionId();
    }
}
