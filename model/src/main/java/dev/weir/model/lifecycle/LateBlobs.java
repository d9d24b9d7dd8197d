package dev.weir.model.lifecycle;

import static java.util.Objects.requireNonNull;

import dev.weir.model.granule.GranuleKey;
import dev.weir.model.ledger.Copy;
import dev.weir.model.ledger.CopyEvent;
import dev.weir.model.ledger.EventType;
import dev.weir.model.ledger.LedgerEvent;
import dev.weir.model.ledger.ResultEvent;
import dev.weir.model.store.SpoolLayout;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Lets go of blobs that a refill or a reprocessing put in the spool after their granule had gone. No order would free them. */
public final class LateBlobs {
    private static final String ORDER = "unwanted";

    private LateBlobs() {}

    /** The rows that let the event's blobs go, if it is about a revision that is a tombstone already. */
    public static List<LedgerEvent> undo(GranuleHistory history, @Nullable LedgerEvent event, Instant now) {
        Map<String, String> spooled = new TreeMap<>();
        if (event instanceof CopyEvent refilled && refilled.type() == EventType.REFILLED) {
            spooled.put(refilled.copy().blob(), refilled.copy().objectKey());
        } else if (event instanceof ResultEvent result) {
            result.made()
                    .blobs()
                    .forEach(blob -> spooled.put(blob.name(), SpoolLayout.blob(result.spoolKey(), blob.name())));
        }
        if (spooled.isEmpty()) {
            return List.of();
        }
        GranuleKey key = requireNonNull(requireNonNull(event).granule());
        boolean buried = key.revision() <= history.buriedThrough()
                || history.revisions().stream()
                        .anyMatch(state -> state.buried() && state.key().equals(key));
        String reason = "its granule had gone when it reached the spool";
        return spooled.entrySet().stream()
                .filter(blob -> buried)
                .map(blob -> new Copy(blob.getKey(), Copy.SPOOL, ORDER, blob.getValue()))
                .<LedgerEvent>map(
                        unwanted -> LedgerEvent.ofCopy(EventType.SPOOL_FREED, key, unwanted, null, now, now, reason))
                .toList();
    }

    /** The key in the spool of the blob that such a row lets go. */
    public static Optional<String> blobOf(LedgerEvent event) {
        return Optional.ofNullable(event.copy())
                .filter(copy -> copy.orderId().equals(ORDER))
                .map(Copy::objectKey);
    }
}
