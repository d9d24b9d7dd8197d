package dev.weir.model.lifecycle;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Comparators;
import dev.weir.model.granule.Blob;
import dev.weir.model.ledger.Copy;
import dev.weir.model.ledger.LedgerEvent;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the ledger says of one revision's copies.
 *
 * @param made every copy ever stored
 * @param gone the ids of the copies that no longer exist
 * @param freed the blobs that have left the spool
 * @param failure the latest failed try
 */
public record Copies(
        List<Copy> made,
        List<String> gone,
        List<String> freed,
        @Nullable Failure failure) {
    static final Copies NONE = new Copies(List.of(), List.of(), List.of(), null);

    /** A failed try at a copy. */
    public record Failure(Instant time, String cause) {
        private static final Comparator<Failure> OLDEST_FIRST =
                Comparator.comparing(Failure::time).thenComparing(Failure::cause);
    }

    Copies with(LedgerEvent event, Copy copy) {
        return switch (event.type()) {
            case STORED -> new Copies(Sorted.with(made, copy, Copy::id), gone, freed, failure);
            case COPY_LOST, COPY_DELETED -> new Copies(made, Sorted.with(gone, copy.id()), freed, failure);
            case SPOOL_FREED -> new Copies(made, gone, Sorted.with(freed, copy.blob()), failure);
            case TRANSFER_FAILED -> failed(new Failure(event.eventTime(), requireNonNullElse(event.reason(), "")));
            default -> this;
        };
    }

    /** Those that exist now. */
    public List<Copy> existing() {
        return made.stream()
                .filter(copy -> gone.isEmpty() || !gone.contains(copy.id()))
                .toList();
    }

    public List<Copy> of(Blob blob) {
        return existing().stream()
                .filter(copy -> copy.blob().equals(blob.name()))
                .toList();
    }

    private Copies failed(Failure other) {
        return new Copies(
                made, gone, freed, failure == null ? other : Comparators.max(failure, other, Failure.OLDEST_FIRST));
    }
}
