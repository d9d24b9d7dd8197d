package dev.weir.filters.run;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.hash.Hashing;
import com.google.common.hash.HashingOutputStream;
import com.google.common.io.CountingOutputStream;
import dev.weir.model.granule.Blob;
import dev.weir.model.granule.BlobKind;
import dev.weir.model.granule.Granule;
import dev.weir.model.store.BlobStore;
import dev.weir.model.store.SpoolLayout;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.commons.io.function.IOFunction;

/**
 * Writes what one run of filters on one granule leaves in the spool: blobs, and cameras' states. It first puts a packing
 * marker there, so that the next start deletes both if a crash keeps the run from being committed.
 */
public final class ResultSpool {
    private final BlobStore spool;
    private final Granule granule;
    private final String marker;
    private final String operationId;
    private final IOFunction<String, Optional<InputStream>> storedBlobs;
    private boolean marked;

    /** For a granule's first run. */
    public ResultSpool(BlobStore spool, Granule granule) {
        this(spool, granule, "", granule.spoolKey(), name -> Optional.empty());
    }

    /** For a reprocessing, whose id is {@code marker}. {@code storedBlobs} opens the newest blob of a plain name that the granule has. */
    public ResultSpool(
            BlobStore spool,
            Granule granule,
            String operationId,
            String marker,
            IOFunction<String, Optional<InputStream>> storedBlobs) {
        this.spool = spool;
        this.granule = granule;
        this.operationId = operationId;
        this.marker = marker;
        this.storedBlobs = storedBlobs;
    }

    public Blob put(String plainName, BlobKind kind, BlobStore.Content content) throws IOException {
        mark();
        String name = isReprocessing() ? marker + "/" + plainName : plainName;
        AtomicReference<Blob> written = new AtomicReference<>();
        spool.put(SpoolLayout.blob(granule.spoolKey(), name), out -> {
            CountingOutputStream counted = new CountingOutputStream(out);
            HashingOutputStream hashed = new HashingOutputStream(Hashing.sha256(), counted);
            content.writeTo(hashed);
            written.set(new Blob(name, kind, counted.getCount(), hashed.hash().toString()));
        });
        return requireNonNull(written.get());
    }

    /** Deletes the blobs of a run that will not be committed. */
    public void discard(List<Blob> blobs) throws IOException {
        spool.deleteAll(Lists.transform(blobs, blob -> SpoolLayout.blob(granule.spoolKey(), blob.name())));
        spool.delete(SpoolLayout.packing(marker));
    }

    boolean isReprocessing() {
        return !operationId.isEmpty();
    }

    /** Opens one of the blobs that this run has {@code made}, or else one that the granule has. */
    Optional<InputStream> open(String plainName, List<Blob> made) throws IOException {
        Optional<Blob> own =
                made.stream().filter(blob -> blob.plainName().equals(plainName)).findFirst();
        return own.isPresent()
                ? Optional.of(spool.open(
                        SpoolLayout.blob(granule.spoolKey(), own.get().name())))
                : storedBlobs.apply(plainName);
    }

    /** Finds what the filter has kept for the camera of the granule, which must be a chunk. */
    CameraState stateOf(String filterId, String fingerprint) throws IOException {
        String folder = SpoolLayout.states(
                operationId,
                granule.key().collectionId(),
                filterId,
                requireNonNull(granule.footage()).camera());
        return CameraState.before(granule, spool, folder, fingerprint);
    }

    void save(CameraState state, byte[] next) throws IOException {
        mark();
        state.save(next, marker);
    }

    private void mark() throws IOException {
        if (!marked && spool.size(SpoolLayout.packing(marker)).isEmpty()) {
            spool.put(SpoolLayout.packing(marker), out -> {});
        }
        marked = true;
    }
}
