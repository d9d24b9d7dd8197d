package dev.weir.connectors.folder;

import com.carrotsearch.hppc.LongHashSet;
import com.google.common.collect.Comparators;
import dev.weir.connectors.notice.NoticeReader;
import dev.weir.model.feed.Feed;
import dev.weir.model.feed.Reading;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Looks through the folder for message files, and keeps the queue true to it. */
final class MessageDiscovery {
    private final Path root;
    private final boolean sharedWithCameras;
    private final boolean firstScanOnly;
    private final NoticeReader notices;
    private final MessageMemory memory;
    private final MessageQueue queue;
    /** The fingerprints of a camera's own JSON files. */
    private final LongHashSet foreign = new LongHashSet();
    /** Of files that were refused as unreadable. Granting access changes no fingerprint, so scans try them. */
    private final LongHashSet denied = new LongHashSet();

    private boolean hasScanned;

    MessageDiscovery(
            Path root,
            boolean sharedWithCameras,
            boolean firstScanOnly,
            NoticeReader notices,
            MessageMemory memory,
            MessageQueue queue) {
        this.root = root;
        this.sharedWithCameras = sharedWithCameras;
        this.firstScanOnly = firstScanOnly;
        this.notices = notices;
        this.memory = memory;
        this.queue = queue;
    }

    boolean hasScanned() {
        return hasScanned;
    }

    /** Whether the folder is a camera's, and holds no granule message. */
    boolean isCamerasAlone() {
        return isCameras() && memory.read.isEmpty() && queue.size() == 0;
    }

    void deny(FileVersion file) {
        denied.add(file.fingerprint());
    }

    /**
     * Returns what keeps part of the folder from being read, or nothing.
     *
     * @param gone told of each pending file that is no longer there
     * @throws IOException if the folder itself cannot be read
     */
    String scan(Instant now, Consumer<PendingMessage> gone, Feed.Output<?> out) throws IOException {
        LongHashSet present = new LongHashSet();
        List<FileVersion> unread = new ArrayList<>();
        AtomicLong images = new AtomicLong();
        FolderScanner.Result result = new FolderScanner(root, file -> {
                    long fingerprint = file.fingerprint();
                    present.add(fingerprint);
                    if (!memory.read.contains(fingerprint) && !foreign.contains(fingerprint)) {
                        unread.add(file);
                    }
                })
                .scan(image -> images.incrementAndGet());
        memory.sawImages |= images.get() > 0;
        enqueue(unread, now, out);
        hasScanned = true;

        // A disk that is not mounted looks like an empty folder.
        boolean empty = present.isEmpty()
                && images.get() == 0
                && result.passedOver().values().stream().allMatch(count -> count == 0);
        Set<Path> listed = unread.stream().map(FileVersion::path).collect(Collectors.toSet());
        for (PendingMessage file : List.copyOf(queue.files())) {
            if (!listed.contains(file.path()) && result.covers(file.path()) && (!empty || file.unfinished)) {
                queue.remove(file);
                gone.accept(file);
            }
        }
        if (!empty && result.unreadable().isEmpty()) {
            memory.read.retain(present);
            foreign.retainAll(present);
            denied.retainAll(present);
        }
        reportPassedOver(result, out);
        if (empty && queue.size() > 0) {
            return root + " is empty, though it had messages to read; is its disk mounted?";
        }
        return result.unreadable().isEmpty()
                ? ""
                : "cannot read " + result.unreadable().get(0);
    }

    private void enqueue(List<FileVersion> unread, Instant now, Feed.Output<?> out) {
        List<FileVersion> messages = new ArrayList<>();
        long looked = 0;
        for (FileVersion file : unread) {
            if (queue.contains(file.path())) {
                queue.wake(file);
            } else if (isCameras() && isForeign(file)) {
                foreign.add(file.fingerprint());
            } else if (!denied.contains(file.fingerprint()) || Files.isReadable(file.path())) {
                messages.add(file);
            }
            if (!hasScanned && ++looked % 1000 == 0) {
                out.report(Reading.FILES_PENDING, looked); // A long first look is no stall.
            }
        }
        memory.read.recognize(messages);
        for (FileVersion file : messages) {
            if (!memory.read.contains(file.fingerprint()) && !(firstScanOnly && hasScanned)) {
                // Files that were there before the job are as old as they say.
                queue.add(new PendingMessage(file, hasScanned ? now : Comparators.min(file.modified(), now), now));
            }
        }
    }

    private boolean isCameras() {
        return sharedWithCameras && memory.sawImages;
    }

    private boolean isForeign(FileVersion version) {
        try (JsonFile file = new JsonFile(version)) {
            return !notices.looksLikeGranules(file.slice(0, file.size));
        } catch (IOException unreadable) {
            return false; // Reading it will meet the same fault, and deal with it.
        }
    }

    /** The camera feed counts all but JSON files. Without one, other files are data and worth no remark. */
    private void reportPassedOver(FolderScanner.Result result, Feed.Output<?> out) {
        if (!sharedWithCameras) {
            result.passedOver().forEach((kind, count) -> {
                if (kind != Reading.FILES_NOT_IMAGES) {
                    out.report(kind, count);
                }
            });
        } else {
            out.report(Reading.FILES_NOT_IMAGES, (long) foreign.size());
        }
    }
}
