package dev.weir.model.reprocess;

import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;

/** The requests for reprocessing that the catalog shows as unanswered. One thread uses it. */
public interface ReprocessQueue extends Closeable {
    /** Oldest first. */
    List<String> openOperations() throws IOException;

    /**
     * The next granules of one operation, camera by camera and oldest first. It gives fewer than {@code limit} where their results are large.
     *
     * @param after the {@link ReprocessTask#place} of the last one that was given, or empty to begin
     */
    List<ReprocessTask> next(String operationId, String after, int limit) throws IOException;

    /** Makes it on the machine that uses it. */
    @FunctionalInterface
    interface Opener extends Serializable {
        ReprocessQueue open();
    }
}
