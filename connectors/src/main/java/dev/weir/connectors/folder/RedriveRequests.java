package dev.weir.connectors.folder;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.model.camera.CameraEvent;
import dev.weir.model.feed.Feed;
import dev.weir.model.reject.Redrive;
import dev.weir.model.reject.Reject;
import dev.weir.model.reject.RejectCode;
import dev.weir.model.store.BlobStore;
import dev.weir.model.store.SpoolLayout;
import dev.weir.model.workflow.CollectionId;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The requests in the spool to read a file again. One stays there until its file has been dealt with. */
final class RedriveRequests {
    private final BlobStore spool;
    private final CollectionId collection;
    private final Map<String, Redrive> byKey = new HashMap<>();
    private final Set<String> found = new HashSet<>();

    RedriveRequests(BlobStore spool, CollectionId collection) {
        this.spool = spool;
        this.collection = collection;
    }

    /** The attempt asked for, by source, of the requests whose files the next scan should look for. */
    Map<String, Integer> unfound() throws IOException {
        for (BlobStore.Entry entry : spool.list(SpoolLayout.redrives(collection))) {
            if (!byKey.containsKey(entry.key())) {
                try (InputStream in = spool.open(entry.key())) {
                    String source = new String(in.readAllBytes(), UTF_8);
                    byKey.put(entry.key(), new Redrive(collection, source, SpoolLayout.attemptOf(entry.key())));
                }
            }
        }
        Map<String, Integer> attempts = new HashMap<>();
        byKey.forEach((key, request) -> {
            if (!found.contains(key)) {
                attempts.merge(request.source(), request.attempt(), Math::max);
            }
        });
        return attempts;
    }

    /** After a scan: removes the requests that have been served, and refuses those whose file is not there. */
    void settle(Backlog backlog, Instant now, Feed.Output<CameraEvent> out) throws IOException {
        if (byKey.isEmpty()) {
            return;
        }
        Set<String> pending = backlog.files().stream()
                .filter(file -> file.attempt > 1)
                .map(file -> file.version.path().toString())
                .collect(Collectors.toSet());
        for (Map.Entry<String, Redrive> entry : Map.copyOf(byKey).entrySet()) {
            Redrive request = entry.getValue();
            if (pending.contains(request.source())) {
                found.add(entry.getKey());
                continue;
            }
            if (!found.remove(entry.getKey())) {
                out.emit(CameraEvent.of(new Reject(
                        collection,
                        request.source(),
                        request.id(),
                        request.attempt(),
                        null,
                        null,
                        RejectCode.INPUT_VANISHED,
                        "the file is no longer in the watched folder",
                        now)));
            }
            spool.delete(entry.getKey());
            byKey.remove(entry.getKey());
        }
    }
}
