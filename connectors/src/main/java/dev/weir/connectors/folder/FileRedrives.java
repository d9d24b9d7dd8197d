package dev.weir.connectors.folder;

import dev.weir.connectors.spool.RedriveRequests;
import dev.weir.model.camera.CameraEvent;
import dev.weir.model.feed.Feed;
import dev.weir.model.reject.Redrive;
import java.io.IOException;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Follows each request to read a file again through the scans, until its file has been read. */
final class FileRedrives {
    private final RedriveRequests requests;
    private final Set<Redrive> found = new HashSet<>();
    private List<Redrive> waiting = List.of();

    FileRedrives(RedriveRequests requests) {
        this.requests = requests;
    }

    /** The attempt asked for, by source, of the requests whose files the next scan should look for. */
    Map<String, Integer> unfound(Instant now) throws IOException {
        waiting = requests.waiting(now);
        return waiting.stream()
                .filter(request -> !found.contains(request))
                .collect(Collectors.toMap(Redrive::source, Redrive::attempt, Math::max));
    }

    /** After a scan: removes the requests that have been served, and refuses those whose file is not there. */
    void settle(Backlog backlog, Instant now, Feed.Output<CameraEvent> out) throws IOException {
        if (waiting.isEmpty()) {
            return;
        }
        Set<String> pending = backlog.files().stream()
                .filter(file -> file.attempt > 1)
                .map(file -> file.version.path().toString())
                .collect(Collectors.toSet());
        for (Redrive request : waiting) {
            if (pending.contains(request.source())) {
                found.add(request);
            } else if (found.remove(request)) {
                requests.served(request);
            } else {
                requests.refuse(request, "the file is no longer in the watched folder", now, out);
            }
        }
    }
}
