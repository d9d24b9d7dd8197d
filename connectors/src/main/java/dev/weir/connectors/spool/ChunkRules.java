package dev.weir.connectors.spool;

import com.google.common.collect.Comparators;
import dev.weir.model.workflow.CameraSpec;
import java.time.Duration;
import java.time.Instant;

/** When a chunk is over, and how far a source may run ahead: the same for every kind of source. */
public final class ChunkRules {
    /** Enough frames ahead of the detectors to keep them busy, and few enough for checkpoints to pass in seconds. */
    public static final int MAX_FRAMES_IN_FLIGHT = 600;
    /** How long a window stays open for stragglers once its camera has moved on. */
    public static final Duration STRAGGLERS = Duration.ofSeconds(2);

    private static final Duration PROGRESS_HORIZON = Duration.ofHours(1);
    private static final Duration MIN_QUIET = Duration.ofSeconds(5);

    private ChunkRules() {}

    /** Whether a frame in {@code other} shows that its camera has left {@code window}. One far ahead is a wrong clock. */
    public static boolean isProgress(CameraSpec spec, Instant window, Instant other) {
        return other.isAfter(window) && other.isBefore(window.plus(spec.chunk()).plus(PROGRESS_HORIZON));
    }

    /** How long a window stays open with no frame for it. */
    public static Duration quiet(CameraSpec spec) {
        return Comparators.max(spec.chunk(), MIN_QUIET);
    }
}
