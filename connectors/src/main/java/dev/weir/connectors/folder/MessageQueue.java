package dev.weir.connectors.folder;

import java.nio.file.Path;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;

/** The pending message files, oldest first. Those that may be sidecars come after all others. */
final class MessageQueue {
    private final Map<Path, PendingMessage> byPath = new HashMap<>();
    private final NavigableSet<PendingMessage> ready =
            new TreeSet<>(Comparator.comparing((PendingMessage file) -> file.maybeSidecar)
                    .thenComparingLong(file -> file.found.modifiedNanos())
                    .thenComparing(PendingMessage::path));
    private final NavigableSet<PendingMessage> resting = new TreeSet<>(
            Comparator.comparing((PendingMessage file) -> file.retryAt).thenComparing(PendingMessage::path));
    private int sidecars;

    int size() {
        return byPath.size();
    }

    boolean holdsOnlySidecars() {
        return sidecars == byPath.size();
    }

    Collection<PendingMessage> files() {
        return byPath.values();
    }

    boolean contains(Path path) {
        return byPath.containsKey(path);
    }

    void add(PendingMessage file) {
        byPath.put(file.path(), file);
        ready.add(file);
        sidecars += file.maybeSidecar ? 1 : 0;
    }

    void remove(PendingMessage file) {
        byPath.remove(file.path());
        ready.remove(file);
        resting.remove(file);
        sidecars -= file.maybeSidecar ? 1 : 0;
    }

    /** Lets the others go first until then. */
    void rest(PendingMessage file, Instant until) {
        ready.remove(file);
        resting.remove(file);
        file.retryAt = until;
        resting.add(file);
    }

    /** Ends the rest of a file that has changed. */
    void wake(FileVersion current) {
        PendingMessage file = byPath.get(current.path());
        if (file != null && !file.version.equals(current) && resting.remove(file)) {
            ready.add(file);
        }
    }

    Optional<PendingMessage> next(Instant now) {
        while (!resting.isEmpty() && !resting.first().retryAt.isAfter(now)) {
            ready.add(resting.pollFirst());
        }
        return ready.isEmpty() ? Optional.empty() : Optional.of(ready.first());
    }
}
