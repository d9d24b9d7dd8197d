package dev.weir.connectors.folder;

import static java.util.Objects.requireNonNullElse;

import dev.weir.model.camera.Capture;
import dev.weir.model.reject.BadInputException;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.function.Consumer;

/** Looks through the folder, and keeps the backlog true to it. */
final class Discovery {
    /** An old file that does not look whole may be a copy under way, so it is seen unchanged once more first. */
    private static final Duration SECOND_LOOK = Duration.ofSeconds(1);

    private final FolderScanner scanner;
    private final StillReader reader;
    private final HandledFiles handled;
    private final Backlog backlog;
    private final Duration settle;
    private final boolean firstScanOnly;
    private long scans;

    Discovery(
            FolderScanner scanner,
            StillReader reader,
            HandledFiles handled,
            Backlog backlog,
            Duration settle,
            boolean firstScanOnly) {
        this.scanner = scanner;
        this.reader = reader;
        this.handled = handled;
        this.backlog = backlog;
        this.settle = settle;
        this.firstScanOnly = firstScanOnly;
    }

    boolean hasScanned() {
        return scans > 0;
    }

    /**
     * @param redrives the attempt at which to read a path again, handled or not
     * @param gone told of each pending file that is no longer there as it was
     */
    FolderScanner.Result scan(Map<String, Integer> redrives, Instant now, Consumer<PendingFile> gone)
            throws IOException {
        long scan = scans + 1;
        handled.beginScan();
        FolderScanner.Result result = scanner.scan(file -> {
            Integer attempt =
                    redrives.isEmpty() ? null : redrives.get(file.path().toString());
            boolean isHandled = handled.see(file.fingerprint());
            PendingFile pending = backlog.at(file.path());
            boolean overwritten = pending != null && !pending.version.equals(file);
            if (pending != null && overwritten) {
                backlog.remove(pending);
                gone.accept(pending);
                attempt = requireNonNullElse(attempt, pending.attempt);
                pending = null;
            }
            if (pending == null && (attempt != null || (!isHandled && (scan == 1 || !firstScanOnly)))) {
                pending = probe(file, now);
                // Files that were there before the job are as old as they say.
                backlog.add(pending, scan == 1 && file.modified().isBefore(now) ? file.modified() : now);
            }
            if (pending != null) {
                pending.lastSeenInScan = scan;
                pending.attempt = Math.max(pending.attempt, requireNonNullElse(attempt, 1));
            }
        });
        scans = scan;
        if (result.complete()) {
            handled.forgetUnseen();
            for (PendingFile file : backlog.files().stream()
                    .filter(pending -> pending.lastSeenInScan != scan)
                    .toList()) {
                backlog.remove(file);
                gone.accept(file);
            }
        }
        return result;
    }

    private PendingFile probe(FileVersion file, Instant now) {
        StillReader.Ending ending = StillReader.Ending.UNKNOWN;
        try {
            ending = reader.ending(file);
            Capture capture = reader.capture(file);
            return new PendingFile(file, capture.camera(), capture.time(), ending, readyAt(file, ending.whole(), now));
        } catch (IOException | BadInputException e) {
            // Reading it will meet the same fault, and deal with it.
            return new PendingFile(file, null, file.modified(), ending, readyAt(file, ending.whole(), now));
        }
    }

    private Instant readyAt(FileVersion file, boolean whole, Instant now) {
        if (whole) {
            return Instant.MIN;
        }
        return now.plus(file.modified().isBefore(now.minus(settle)) ? SECOND_LOOK : settle);
    }
}
