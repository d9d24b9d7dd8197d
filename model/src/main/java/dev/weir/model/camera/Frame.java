package dev.weir.model.camera;

import dev.weir.model.naming.Names;
import dev.weir.model.reject.BadInputException;
import dev.weir.model.reject.Reject;
import dev.weir.model.workflow.CollectionId;
import java.time.Instant;

/**
 * A still image that lies in the spool's inbox.
 *
 * @param id the same wherever and however often the frame is delivered
 * @param attempt 1, and one more with each redrive
 * @param source where it was read
 */
public record Frame(
        CollectionId collection,
        String id,
        int attempt,
        Capture capture,
        String source,
        String fileName,
        long sizeBytes,
        String sha256,
        Instant receivedAt) {

    public static Frame of(
            CollectionId collection,
            int attempt,
            Capture capture,
            String source,
            String fileName,
            byte[] content,
            Instant receivedAt) {
        String sha256 = Names.sha256(content);
        String id = Names.hash(capture.camera(), capture.statedTime(), sha256);
        return new Frame(collection, id, attempt, capture, source, fileName, content.length, sha256, receivedAt);
    }

    /** Dated when it was read, so that a good file read from the same place afterwards counts as later. */
    public Reject rejected(BadInputException cause) {
        // The address of a record says nothing of the file that it carried.
        String message = (source.endsWith("/" + fileName) ? "" : fileName + " of camera " + capture.camera() + ": ")
                + cause.getMessage();
        return new Reject(
                collection, source, id, attempt, capture.camera(), capture.time(), cause.code(), message, receivedAt);
    }
}
