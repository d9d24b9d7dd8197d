package dev.weir.model.response;

import static java.util.Objects.requireNonNullElse;

import dev.weir.model.ledger.EventType;
import dev.weir.model.ledger.LedgerEvent;
import dev.weir.model.naming.Names;
import dev.weir.model.notice.Delivery;
import dev.weir.model.notice.Edition;
import dev.weir.model.notice.Notice;
import dev.weir.model.notice.SceneTimes;
import dev.weir.model.reject.Reject;
import dev.weir.model.reject.RejectCode;
import dev.weir.model.workflow.CollectionId;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The answer to one attempt at one delivery.
 *
 * @param granuleId empty if the message was not read far enough to tell
 * @param code null for a success
 */
public record Response(
        CollectionId collection,
        String granuleId,
        Delivery delivery,
        @Nullable RejectCode code,
        String message) {
    public static Response success(Notice notice) {
        return new Response(notice.collection(), notice.granuleId(), notice.delivery(), null, "");
    }

    public static Response failure(Reject reject) {
        Delivery delivery = new Delivery(
                reject.inputId(),
                reject.source(),
                reject.attempt(),
                requireNonNullElse(reject.input(), ""),
                reject.rejectedAt(),
                true);
        return new Response(
                reject.collection(),
                requireNonNullElse(reject.granuleId(), ""),
                delivery,
                reject.code(),
                reject.message());
    }

    public static String idOf(Delivery delivery) {
        return Names.hash(delivery.id(), delivery.attempt());
    }

    public String id() {
        return idOf(delivery);
    }

    public Response receivedAt(Instant time) {
        return new Response(collection, granuleId, deliveryWith(delivery.text(), time), code, message);
    }

    /** The ledger's record of it. Its notice names the delivery, and does not repeat the message. */
    public LedgerEvent sent(Instant now) {
        Notice answered = new Notice(
                collection,
                granuleId,
                deliveryWith("", delivery.receivedAt()),
                new Edition("", null, null, null),
                SceneTimes.UNKNOWN,
                List.of());
        return LedgerEvent.ofNotice(
                EventType.RESPONDED, answered, null, now, code == null ? "SUCCESS" : "FAILURE: " + code);
    }

    private Delivery deliveryWith(String text, Instant receivedAt) {
        return new Delivery(delivery.inputId(), delivery.source(), delivery.attempt(), text, receivedAt, true);
    }
}
