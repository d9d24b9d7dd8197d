package dev.weir.model.lifecycle;

import static java.util.Objects.requireNonNull;

import dev.weir.model.granule.Blob;
import dev.weir.model.granule.BlobKind;
import dev.weir.model.granule.GranuleKey;
import dev.weir.model.ledger.Copy;
import dev.weir.model.ledger.EventType;
import dev.weir.model.ledger.LedgerEvent;
import dev.weir.model.naming.StoredNames;
import dev.weir.model.store.SpoolLayout;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The blobs of a live granule that are neither in the spool nor in a tier, and that its input can give again. A refill
 * puts the same bytes back under the same key of the spool, so the granule keeps its row, its detections and its holds.
 *
 * @param footage whether it is a camera chunk
 * @param blobs empty once nothing is lost any more, or the granule has rolled off
 */
public record LostBlobs(GranuleKey key, String spoolKey, int priority, boolean footage, List<LostBlob> blobs) {
    /** A blob, and how often it has left the spool. */
    public record LostBlob(Blob blob, int exits) {}

    /** What there is to tell Admission after a row has been folded in. */
    public static Optional<LostBlobs> change(GranuleHistory before, GranuleHistory after) {
        Optional<LostBlobs> was = of(before);
        Optional<LostBlobs> is = of(after);
        return was.equals(is) ? Optional.empty() : is.or(() -> was.map(LostBlobs::ended));
    }

    public boolean isOver() {
        return blobs.isEmpty();
    }

    /** Differs for each loss of each revision. */
    public String id() {
        return StoredNames.hash(
                key.flat(), blobs.stream().mapToInt(LostBlob::exits).sum());
    }

    public String spoolObject(Blob blob) {
        return SpoolLayout.blob(spoolKey, blob.name());
    }

    /** The rows to record once all its blobs lie in the spool again. */
    public List<LedgerEvent> refilledFrom(String source, Instant now) {
        return blobs.stream()
                .map(lost -> new Copy(
                        lost.blob().name(),
                        Copy.SPOOL,
                        SpoolExits.refillOrderId(lost.exits()),
                        spoolObject(lost.blob())))
                .<LedgerEvent>map(
                        copy -> LedgerEvent.ofCopy(EventType.REFILLED, key, copy, null, null, now, "from " + source))
                .toList();
    }

    private LostBlobs ended() {
        return new LostBlobs(key, spoolKey, priority, footage, List.of());
    }

    private static Optional<LostBlobs> of(GranuleHistory history) {
        GranuleState state = history.live().orElse(null);
        GranuleFacts facts = state == null ? null : state.facts();
        if (state == null || facts == null || state.copies().exits().isEmpty()) {
            return Optional.empty();
        }
        Set<String> kept = state.copies().existing().stream()
                .map(stored -> stored.copy().blob())
                .collect(Collectors.toSet());
        Map<String, Integer> exits = state.copies().exits().stream()
                .filter(each -> each.hasLeft() && !kept.contains(each.blob()))
                .collect(Collectors.toMap(SpoolExits::blob, each -> each.ids().size()));
        // A chunk's derived blobs hold the time and the model of their making, so no input gives their bytes again.
        List<LostBlob> lost = facts.blobs().stream()
                .filter(blob -> exits.containsKey(blob.name())
                        && !blob.isOfAFilter()
                        && (!facts.footage() || blob.kind() == BlobKind.PRIMARY))
                .map(blob -> new LostBlob(blob, requireNonNull(exits.get(blob.name()))))
                .toList();
        return lost.isEmpty()
                ? Optional.empty()
                : Optional.of(new LostBlobs(facts.key(), facts.spoolKey(), facts.priority(), facts.footage(), lost));
    }
}
