package dev.weir.model.lifecycle;

import dev.weir.model.ledger.LedgerEvent;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The Flink state of one granule: its history, and what {@link GranuleTracker} has last output for it.
 *
 * @param recorded the ids of the events that are on their way to the ledger
 * @param counted whether its collection's count includes it
 * @param countedAs the rendition whose count includes it, if it is live and has blobs
 * @param nextLook when to look again, if ever; {@link #AT_NEXT_MARKER} as soon as the ledger is complete
 */
public record TrackedGranule(
        GranuleHistory history,
        List<TransferOrder> issued,
        List<RolloffEligibility> reported,
        List<Occupancy> occupied,
        List<String> recorded,
        boolean counted,
        @Nullable String countedAs,
        @Nullable Instant nextLook) {
    public static final TrackedGranule UNKNOWN =
            new TrackedGranule(GranuleHistory.EMPTY, List.of(), List.of(), List.of(), List.of(), false, null, null);
    public static final Instant AT_NEXT_MARKER = Instant.EPOCH;

    public TrackedGranule with(GranuleFacts row) {
        return new TrackedGranule(
                history.with(row), issued, reported, occupied, recorded, counted, countedAs, nextLook);
    }

    public TrackedGranule with(LedgerEvent event) {
        List<String> left =
                recorded.stream().filter(id -> !id.equals(event.eventId())).toList();
        return new TrackedGranule(history.with(event), issued, reported, occupied, left, counted, countedAs, nextLook);
    }

    public TrackedGranule lookingAt(Instant time) {
        return new TrackedGranule(history, issued, reported, occupied, recorded, counted, countedAs, time);
    }
}
