package dev.weir.connectors.notice;

import dev.weir.model.notice.NoticeEvent;
import dev.weir.model.reject.RejectCode;
import dev.weir.model.workflow.CollectionSpec;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;

/** Reads the messages of one source, and gives each granule to the collection whose name it carries. */
public final class NoticeReader {
    public static final int MAX_MESSAGE_BYTES = 128 << 20;

    public NoticeReader(List<CollectionSpec> sharing) {}

    /**
     * Reads a message: one JSON value, several in a row, or an array of them. Each granule in it gives one event, as
     * does each part that is refused. Only a fault of the stream throws.
     *
     * @param source where the message lies; {@code #N} is added for each granule but the first
     */
    public void read(String source, InputStream message, int attempt, Instant now, Consumer<NoticeEvent> out)
            throws IOException {
        throw new UnsupportedOperationException();
    }

    /** Refuses a message that could not be read at all. {@code version} tells it from later ones at the same place. */
    public NoticeEvent refuse(String source, String version, RejectCode code, String message, Instant now) {
        throw new UnsupportedOperationException();
    }
}
