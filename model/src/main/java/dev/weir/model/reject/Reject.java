package dev.weir.model.reject;

import dev.weir.model.naming.StoredNames;
import dev.weir.model.workflow.CollectionId;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A row of {@code rejects}.
 *
 * @param source where the input was read; Weir leaves it there
 * @param inputId the identity by which Admission knows it again
 * @param attempt 1, and one more with each redrive
 * @param inputTime when the frame was taken or the scan began, if that is known
 * @param granuleId of a notice that was read far enough to tell
 * @param input the text of a granule message, from which a redrive reads it again; null for a frame
 * @param respond whether its sender is owed a CNM response
 */
public record Reject(
        CollectionId collection,
        String source,
        String inputId,
        int attempt,
        @Nullable String camera,
        @Nullable Instant inputTime,
        RejectCode code,
        String message,
        Instant rejectedAt,
        @Nullable String granuleId,
        @Nullable String input,
        boolean respond) {

    /** Of a camera's input. */
    public Reject(
            CollectionId collection,
            String source,
            String inputId,
            int attempt,
            @Nullable String camera,
            @Nullable Instant inputTime,
            RejectCode code,
            String message,
            Instant rejectedAt) {
        this(collection, source, inputId, attempt, camera, inputTime, code, message, rejectedAt, null, null, false);
    }

    public Reject ofScanAt(@Nullable Instant begin) {
        return new Reject(
                collection,
                source,
                inputId,
                attempt,
                camera,
                begin,
                code,
                message,
                rejectedAt,
                granuleId,
                input,
                respond);
    }

    /** Equals the id of the message delivery that was rejected. */
    public String deliveryId() {
        return StoredNames.hash(inputId, source);
    }
}
