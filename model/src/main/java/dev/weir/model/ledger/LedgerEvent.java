package dev.weir.model.ledger;

import dev.weir.model.granule.GranuleKey;
import dev.weir.model.naming.Names;
import dev.weir.model.reject.Redrive;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A row of {@code ledger}. Effects happen at least once, so a row may repeat; its repeat has the same id.
 *
 * @param uri where the copy lies
 * @param startedAt when the effect that this event reports began
 */
public record LedgerEvent(
        String eventId,
        Instant eventTime,
        EventType type,
        String actor,
        @Nullable String operationId,
        @Nullable GranuleKey granule,
        @Nullable Copy copy,
        @Nullable String uri,
        @Nullable Instant startedAt,
        @Nullable Redrive redrive,
        @Nullable String reason) {

    /** The actor of what the job does by itself. */
    public static final String JOB = "weir";

    public static LedgerEvent ofCopy(
            EventType type, GranuleKey granule, Copy copy, String uri, Instant startedAt, Instant now, String reason) {
        // Each failure is an event of its own; the others happen to a copy once.
        String id = Names.hash(type, granule.flat(), copy.id(), type == EventType.TRANSFER_FAILED ? now : "");
        return new LedgerEvent(id, now, type, JOB, null, granule, copy, uri, startedAt, null, reason);
    }

    public static LedgerEvent ofRedrive(
            EventType type, String operationId, Redrive redrive, String actor, Instant now) {
        String id = Names.hash(type, operationId, redrive.id());
        return new LedgerEvent(id, now, type, actor, operationId, null, null, null, null, redrive, null);
    }
}
