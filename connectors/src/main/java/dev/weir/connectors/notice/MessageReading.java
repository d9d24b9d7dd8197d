package dev.weir.connectors.notice;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.model.notice.Delivery;
import dev.weir.model.notice.Notice;
import dev.weir.model.notice.NoticeEvent;
import dev.weir.model.notice.RemoteFile;
import dev.weir.model.reject.BadInputException;
import dev.weir.model.reject.Reject;
import dev.weir.model.reject.RejectCode;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;

/** The reading of one message, record by record. */
final class MessageReading {
    private static final int MAX_ID = 1024;
    private static final int MAX_WRAPPERS = 4;
    private static final int MAX_UNKNOWN_IN_A_ROW = 1000;

    private final Recipients recipients;
    private final String message;
    private final int attempt;
    private final Instant now;
    private final Consumer<NoticeEvent> out;
    private int events;
    private int unknownInARow;

    MessageReading(Recipients recipients, String source, int attempt, Instant now, Consumer<NoticeEvent> out) {
        this.recipients = recipients;
        this.message = source;
        this.attempt = attempt;
        this.now = now;
        this.out = out;
    }

    void read(InputStream in, int wrappers) throws IOException {
        try {
            Splitter.split(in, part -> {
                if (unknownInARow++ >= MAX_UNKNOWN_IN_A_ROW) {
                    throw Field.malformed(
                            MAX_UNKNOWN_IN_A_ROW + " records in a row are of no known kind; the rest is not read");
                }
                take(part, wrappers);
                return true;
            });
        } catch (BadInputException cause) {
            Refusals refusals = refusals(recipients.first());
            emit(cause.code() == RejectCode.EMPTY_FILE ? refusals.raw("", cause) : refusals.standIn("", cause));
        }
    }

    private void take(Part part, int wrappers) throws IOException {
        String text = part.text();
        try {
            part.requireWholeText();
        } catch (BadInputException cause) {
            emit(refusals(recipients.first()).standIn(text, cause));
            return;
        }
        JsonNode json;
        try {
            json = Part.parse(text);
        } catch (BadInputException cause) {
            emit(refusals(recipients.first()).raw(text, cause));
            return;
        }
        Shape shape = Shape.of(json);
        if (shape != Shape.UNKNOWN || part.isEnvelope()) {
            unknownInARow = 0;
        }
        String inner = shape == Shape.WRAPPER && wrappers < MAX_WRAPPERS ? Shape.wrapped(json) : null;
        if (inner != null) {
            read(new ByteArrayInputStream(inner.getBytes(UTF_8)), wrappers + 1);
        } else if (shape == Shape.STAND_IN) {
            emit(refusals(recipients.first()).raw(text, Refusals.causeIn(json)));
        } else if (shape != Shape.UNKNOWN || !part.isEnvelope()) {
            emit(eventOf(shape, Field.root(json), Secrets.exposed(text, json)));
        }
    }

    private NoticeEvent eventOf(Shape shape, Field record, String text) {
        Description granule;
        try {
            if (shape.describesGranule()) {
                Secrets.refuse(text);
            }
            granule = shape.describe(record);
            if (granule.id().length() > MAX_ID) {
                throw Field.malformed("the granule's id is longer than " + MAX_ID + " characters");
            }
        } catch (BadInputException cause) {
            Recipient recipient = recipients.nearest(shape.address(record));
            Refusals refusals = refusals(recipient);
            return switch (shape) {
                case UNKNOWN -> refusals.raw(text, cause);
                // These hold a token or a receipt handle.
                case SNS_SUBSCRIPTION, WRAPPER -> refusals.standIn("", cause);
                default -> refusals.keeping(text, cause, responds(shape, recipient));
            };
        }
        return noticeOf(granule, text);
    }

    private NoticeEvent noticeOf(Description granule, String text) {
        Recipient recipient = recipients.first();
        String id = granule.id();
        try {
            recipient = recipients.of(granule);
            id = recipient.granuleId(granule);
            List<RemoteFile> files = RemoteFiles.of(granule, message);
            boolean reference = recipient.spec().granules().reference();
            if (files.isEmpty() && !reference) {
                throw new BadInputException(
                        RejectCode.NO_FILES,
                        Field.quoted(id) + " names no data file to copy; `blobs: reference` would catalog it");
            }
            return NoticeEvent.of(new Notice(
                    recipient.spec().id(),
                    id,
                    delivery(granule, text, recipient),
                    Identity.edition(granule, files, reference),
                    recipient.times(id, granule.times()),
                    files,
                    granule.shape() == Shape.S3 ? RemoteFile.bucketOf(files) : null));
        } catch (BadInputException cause) {
            Delivery delivery = delivery(granule, text, recipient);
            return NoticeEvent.of(
                    Reject.ofMessage(recipient.spec().id(), id, delivery, cause.code(), cause.getMessage(), now)
                            .ofScanAt(recipient.times(id, granule.times()).begin()));
        }
    }

    private Delivery delivery(Description granule, String text, Recipient recipient) {
        return new Delivery(
                Identity.inputId(granule), source(), attempt, text, now, responds(granule.shape(), recipient));
    }

    private static boolean responds(Shape shape, Recipient recipient) {
        return shape == Shape.CNM && recipient.spec().granules().responses() != null;
    }

    private Refusals refusals(Recipient recipient) {
        return new Refusals(recipient.spec().id(), source(), attempt, now);
    }

    private String source() {
        return events == 0 ? message : message + "#" + (events + 1);
    }

    private void emit(NoticeEvent event) {
        events++;
        out.accept(event);
    }
}
