package dev.weir.model.lifecycle;

import com.google.common.collect.Comparators;
import dev.weir.model.ledger.EventType;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The tier in which a revision's primary blobs belong: that of its latest move or demotion, else of its route.
 *
 * @param rendition what a demotion wants there; null for the best there is
 * @param since when that was decided
 * @param pinned whether a user's move keeps it there
 * @param priority of the transfers that take it there
 */
public record HomeTier(String tier, @Nullable String rendition, Instant since, boolean pinned, int priority) {
    public static HomeTier of(GranuleFacts facts, PlacementRequests placement) {
        PlacementRequest move = placement.lastMove().orElse(null);
        PlacementRequests.Demotion demotion = placement.demotion();
        if (move != null) {
            Instant time = move.movedAt().orElseThrow();
            boolean pinned = !move.has(EventType.MOVE_RELEASED);
            if (pinned || demotion == null || !demotion.time().isAfter(time)) {
                Instant since = demotion == null ? time : Comparators.max(time, demotion.time());
                return new HomeTier(move.tier(), null, since, pinned, facts.priority());
            }
        }
        if (demotion != null) {
            int priority =
                    switch (demotion.rule()) {
                        // Urgent blobs may be waiting for the room that an early demotion makes.
                        case PlacementRequests.Demotion.CAPACITY -> 1;
                        case PlacementRequests.Demotion.ROUTE -> facts.priority();
                        default -> TransferOrder.BACKGROUND;
                    };
            return new HomeTier(demotion.tier(), demotion.rendition(), demotion.time(), false, priority);
        }
        return new HomeTier(facts.tier(), null, Instant.EPOCH, false, facts.priority());
    }
}
