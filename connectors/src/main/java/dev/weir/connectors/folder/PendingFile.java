package dev.weir.connectors.folder;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A file that was found and has not been read. */
final class PendingFile {
    final FileVersion version;
    /** Null where the camera cannot be told; such a file is on its way to the rejects. */
    final @Nullable String camera;

    final Instant time;
    final boolean lookedWhole;
    int attempt = 1;
    Instant readyAt;
    long lastSeenInScan;

    @Nullable
    Instant failingSince;

    PendingFile(FileVersion version, @Nullable String camera, Instant time, boolean lookedWhole, Instant readyAt) {
        this.version = version;
        this.camera = camera;
        this.time = time;
        this.lookedWhole = lookedWhole;
        this.readyAt = readyAt;
    }
}
