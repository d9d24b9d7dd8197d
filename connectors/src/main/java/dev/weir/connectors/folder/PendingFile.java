package dev.weir.connectors.folder;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A file that was found and has not been read. */
final class PendingFile {
    final FileVersion version;
    /** Null where the camera cannot be told; such a file is on its way to the rejects. */
    final @Nullable String camera;

    final Instant time;
    final StillReader.Ending ending;
    /** From when it counts as an input, and no longer as a write under way. */
    final Instant settledAt;

    int attempt = 1;
    Instant readyAt;
    long lastSeenInScan;

    @Nullable
    Instant failingSince;

    PendingFile(
            FileVersion version, @Nullable String camera, Instant time, StillReader.Ending ending, Instant settledAt) {
        this.version = version;
        this.camera = camera;
        this.time = time;
        this.ending = ending;
        this.settledAt = settledAt;
        this.readyAt = settledAt;
    }
}
