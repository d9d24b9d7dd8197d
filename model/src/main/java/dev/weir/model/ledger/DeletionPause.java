package dev.weir.model.ledger;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.Locale;
import java.util.Optional;

/**
 * A spell in which no rule may delete or transform anything. It stands from its {@code deletions_paused} row until a
 * {@code deletions_resumed} row with the same cause and id. No time decides that, since the clock may be what is wrong.
 *
 * @param id tells it from other pauses of the same cause
 */
public record DeletionPause(Cause cause, String id) {
    /** Why deletions wait. The names are stored, in lower case, so they never change. */
    public enum Cause {
        /** The catalog was got back, and may lack the last holds. */
        RECOVERY,
        /** The machine's clock has jumped forward. */
        CLOCK
    }

    /** The pause that a row of the ledger begins or ends. */
    public static Optional<DeletionPause> of(LedgerEvent event) {
        if (event.type() != EventType.DELETIONS_PAUSED && event.type() != EventType.DELETIONS_RESUMED) {
            return Optional.empty();
        }
        return Optional.of(new DeletionPause(
                Cause.valueOf(requireNonNull(event.rule()).toUpperCase(Locale.ROOT)), requireNonNull(event.uri())));
    }

    public LedgerEvent begun(Instant now, String reason) {
        return event(EventType.DELETIONS_PAUSED, now, reason);
    }

    public LedgerEvent ended(Instant now, String reason) {
        return event(EventType.DELETIONS_RESUMED, now, reason);
    }

    private LedgerEvent event(EventType type, Instant now, String reason) {
        return LedgerEvent.ofJob(type, cause.name().toLowerCase(Locale.ROOT), null, id, now, now, reason);
    }
}
