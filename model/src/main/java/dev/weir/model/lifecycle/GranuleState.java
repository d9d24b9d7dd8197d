package dev.weir.model.lifecycle;

import dev.weir.model.granule.Blob;
import dev.weir.model.granule.BlobKind;
import dev.weir.model.granule.GranuleKey;
import dev.weir.model.ledger.CopyEvent;
import dev.weir.model.ledger.LedgerEvent;
import dev.weir.model.ledger.ResultEvent;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that the catalog says of one revision. Every field only ever grows and is kept sorted, so the fold gives the
 * same state whatever the order of the events and however often one repeats. The SQL views give the same answers.
 *
 * @param facts null until the granule's own row has been read, and in a tombstone
 * @param buried whether it is a tombstone, which its own row does not bring back
 */
public record GranuleState(
        GranuleKey key,
        @Nullable GranuleFacts facts,
        CopyState copies,
        DeletionState deletion,
        PlacementRequests placement,
        Amendments amendments,
        boolean buried) {

    public static GranuleState empty(GranuleKey key) {
        return new GranuleState(
                key, null, CopyState.NONE, DeletionState.OPEN, PlacementRequests.NONE, Amendments.NONE, false);
    }

    public GranuleState with(GranuleFacts row) {
        return buried
                ? this
                : new GranuleState(key, amendments.applyTo(row), copies, deletion, placement, amendments, false);
    }

    public GranuleState with(LedgerEvent event) {
        if (event instanceof ResultEvent result && !buried) {
            Amendments more = amendments.with(result);
            return new GranuleState(
                    key, facts == null ? null : more.applyTo(facts), copies, deletion, placement, more, false);
        }
        return event instanceof CopyEvent aboutCopy
                ? new GranuleState(key, facts, copies.with(aboutCopy), deletion, placement, amendments, buried)
                : new GranuleState(key, facts, copies, deletion.with(event), placement.with(event), amendments, buried);
    }

    /** Whether every primary blob is in a tier. A referenced granule has none to wait for. */
    public boolean stored() {
        return facts != null
                && facts.blobs().stream()
                        .filter(blob -> blob.kind() == BlobKind.PRIMARY)
                        .noneMatch(blob -> copies.of(blob).isEmpty());
    }

    /** Whether other granules, and its own earlier revisions, may be deleted because it exists. */
    boolean standsInForOthers() {
        return stored() && !deletion.withdrawn();
    }

    /** Its blobs that are still in the spool. */
    List<Blob> spooled() {
        return facts == null
                ? List.of()
                : facts.blobs().stream()
                        .filter(blob -> !copies.freed().contains(blob.name()))
                        .toList();
    }

    /** Whether it still takes up room in the spool or in a tier. */
    boolean hasBytes() {
        return !spooled().isEmpty() || !copies.existing().isEmpty();
    }

    GranuleState tombstone() {
        PlacementRequests unanswered = new PlacementRequests(
                placement.requests().stream().filter(PlacementRequest::isOpen).toList(), null, List.of());
        return new GranuleState(
                key,
                null,
                CopyState.NONE,
                new DeletionState(List.of(), List.of(), deletion.rollOff(), false, deletion.replaced(), false),
                unanswered,
                Amendments.NONE,
                true);
    }
}
