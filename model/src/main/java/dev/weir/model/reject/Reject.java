package dev.weir.model.reject;

import dev.weir.model.workflow.CollectionId;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A row of {@code rejects}.
 *
 * @param source where the input was read; Weir leaves it there
 * @param inputId the identity by which Admission knows it again
 * @param attempt 1, and one more with each redrive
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
        Instant rejectedAt) {}
