package dev.weir.operators.ingest;

import static java.util.Objects.requireNonNull;

import dev.weir.model.catalog.ReadBack;
import dev.weir.model.catalog.Tombstone;
import dev.weir.model.granule.Granule;
import dev.weir.model.ledger.LedgerEvent;
import dev.weir.model.lifecycle.LateBlobs;
import dev.weir.model.lifecycle.LostBlobs;
import dev.weir.model.reject.Reject;
import dev.weir.model.reject.RejectCode;
import dev.weir.model.workflow.CollectionId;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/**
 * One thing that {@link Admission} has to learn: a cataloged chunk, a reject, a tombstone, a loss, the key of a lost
 * blob whose recipe is no longer needed, or the key of a blob that came too late for its granule.
 */
public record AdmissionUpdate(
        CollectionId collection,
        @Nullable Granule granule,
        @Nullable Reject reject,
        @Nullable Tombstone tombstone,
        @Nullable LostBlobs loss,
        @Nullable String lostBlob,
        @Nullable String unwantedBlob) {
    /** Stands for a cataloged input where attempts are compared, and is later than any. */
    static final int CATALOGED = Integer.MAX_VALUE;

    /** Stands for an input that only a tombstone names, which counts as cataloged too. */
    static final int PURGED = CATALOGED - 1;

    public static void from(ReadBack row, Collector<AdmissionUpdate> out) {
        if (row.granule() != null && row.granule().granule().footage() != null) {
            Granule granule = row.granule().granule();
            out.collect(new AdmissionUpdate(granule.key().collectionId(), granule, null, null, null, null, null));
        }
        Reject reject = row.reject();
        if (reject != null && reject.input() == null && reject.code() != RejectCode.FILTER_FAILED) {
            out.collect(new AdmissionUpdate(reject.collection(), null, reject, null, null, null, null));
        }
        Tombstone tombstone = row.tombstone();
        if (tombstone != null && tombstone.remains().camera() != null) {
            out.collect(new AdmissionUpdate(tombstone.key().collectionId(), null, null, tombstone, null, null, null));
        }
        LedgerEvent event = row.event();
        if (event != null) {
            LateBlobs.blobOf(event)
                    .ifPresent(blob -> out.collect(new AdmissionUpdate(
                            requireNonNull(event.granule()).collectionId(), null, null, null, null, null, blob)));
        }
        if (event != null && event.endsInSpool()) {
            String blob = requireNonNull(event.copy()).objectKey();
            out.collect(new AdmissionUpdate(
                    requireNonNull(event.granule()).collectionId(), null, null, null, null, blob, null));
        }
    }

    public static void fromLoss(LostBlobs loss, Collector<AdmissionUpdate> out) {
        if (loss.footage()) {
            out.collect(new AdmissionUpdate(loss.key().collectionId(), null, null, null, loss, null, null));
        }
    }

    public String key() {
        return collection.flat();
    }
}
