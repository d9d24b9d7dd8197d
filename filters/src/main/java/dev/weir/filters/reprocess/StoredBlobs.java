package dev.weir.filters.reprocess;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.hash.Hashing;
import com.google.common.hash.HashingInputStream;
import dev.weir.model.granule.Blob;
import dev.weir.model.granule.GranuleKey;
import dev.weir.model.ledger.Copy;
import dev.weir.model.ledger.CopyEvent;
import dev.weir.model.ledger.EventType;
import dev.weir.model.ledger.LedgerEvent;
import dev.weir.model.lifecycle.GranuleFacts;
import dev.weir.model.lifecycle.GranuleState;
import dev.weir.model.lifecycle.StoredCopy;
import dev.weir.model.store.BlobStore;
import dev.weir.model.store.FailureText;
import dev.weir.model.store.SpoolLayout;
import dev.weir.model.workflow.TierSpec;
import dev.weir.model.workflow.Workflow;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads the blobs of a stored granule from wherever they are: from the spool, or else from the best copy in a tier. Threads may share it. */
public final class StoredBlobs {
    /** Called before each piece is read from a tier. It may block, to leave the link to other work. */
    @FunctionalInterface
    public interface Pacing {
        void before(String tier, int bytes) throws IOException;
    }

    /** The granule cannot be read now, and may be later. The event says why, unless a copy has merely moved. */
    public static final class NotYet extends IOException {
        private static final long serialVersionUID = 1L;

        final transient @Nullable CopyEvent event;

        NotYet(String cause, @Nullable CopyEvent event) {
            super(cause);
            this.event = event;
        }

        public Optional<CopyEvent> event() {
            return Optional.ofNullable(event);
        }
    }

    /** No later try could read the granule. */
    static final class Unreadable extends IOException {
        private static final long serialVersionUID = 1L;

        Unreadable(String cause) {
            super(cause);
        }
    }

    private static final int PIECE = 64 << 10;

    private final Workflow workflow;
    private final BlobStore spool;
    private final Function<String, BlobStore> tiers;
    private final Pacing pacing;
    private final InstantSource clock;

    /** The blobs that were in none of their places at an earlier try. A blob may have moved once, but not twice. */
    private final Set<String> missedBefore = ConcurrentHashMap.newKeySet();

    public StoredBlobs(
            Workflow workflow, BlobStore spool, Function<String, BlobStore> tiers, Pacing pacing, InstantSource clock) {
        this.workflow = workflow;
        this.spool = spool;
        this.tiers = tiers;
        this.pacing = pacing;
        this.clock = clock;
    }

    /** Writes the blob to {@code file}, verified, and returns its rendition, which is empty for the original. */
    String download(GranuleState state, Blob blob, Path file) throws IOException {
        GranuleFacts facts = requireNonNull(state.facts());
        boolean spooled = !state.copies().freed().contains(blob.name());
        if (spooled && copy(spool, Copy.SPOOL, SpoolLayout.blob(facts.spoolKey(), blob.name()), blob, file)) {
            return "";
        }
        List<String> order = workflow.tiers().stream()
                .filter(tier -> !workflow.ships(tier.link()))
                .map(TierSpec::name)
                .toList();
        List<StoredCopy> copies = state.copies().of(blob).stream()
                .filter(stored -> order.contains(stored.copy().tier()))
                .sorted(Comparator.comparingInt(
                                (StoredCopy stored) -> stored.rendition().length())
                        .thenComparingInt(stored -> order.indexOf(stored.copy().tier())))
                .toList();
        NotYet delay = null;
        for (StoredCopy stored : copies) {
            // To wait for the original is better than to read a reduced version.
            if (delay != null && !stored.rendition().equals(copies.get(0).rendition())) {
                break;
            }
            try {
                if (fetch(state.key(), stored, blob, file)) {
                    return stored.rendition();
                }
            } catch (NotYet later) {
                delay = requireNonNullElse(delay, later);
            }
        }
        if (delay != null) {
            throw delay;
        }
        String places = state.key().flat() + blob.name() + spooled + copies;
        if ((spooled || !copies.isEmpty()) && !missedBefore.remove(places)) {
            missedBefore.add(places);
            throw new NotYet(blob.name() + " has moved", null);
        }
        throw new Unreadable(
                copies.isEmpty()
                        ? "no tier that the job can read has a copy of " + blob.name()
                        : "each copy of " + blob.name() + " is missing or damaged; see weir verify");
    }

    private boolean fetch(GranuleKey granule, StoredCopy stored, Blob blob, Path file) throws IOException {
        Copy copy = stored.copy();
        BlobStore tier = tiers.apply(copy.tier());
        try {
            if (tier.size(copy.objectKey()).isEmpty()) {
                return false;
            }
            if (tier.prepareToRead(copy.objectKey())) {
                return copy(tier, copy.tier(), copy.objectKey(), stored.contentOf(blob), file);
            }
        } catch (IOException | RuntimeException failure) {
            if (Thread.currentThread().isInterrupted()) {
                throw failure;
            }
            throw notYet(
                    EventType.TRANSFER_FAILED,
                    granule,
                    copy,
                    "cannot read from " + copy.tier() + ": " + FailureText.describe(failure));
        }
        throw notYet(
                EventType.RESTORE_REQUESTED,
                granule,
                copy,
                "it waits for a restore from an archive class of " + copy.tier());
    }

    private NotYet notYet(EventType type, GranuleKey granule, Copy copy, String cause) {
        return new NotYet(cause, LedgerEvent.ofCopy(type, granule, copy, null, null, clock.instant(), cause));
    }

    /** False if the object is missing or damaged. */
    private boolean copy(BlobStore store, String name, String key, Blob expected, Path file) throws IOException {
        try (HashingInputStream in = new HashingInputStream(Hashing.sha256(), store.open(key));
                OutputStream out = Files.newOutputStream(file)) {
            byte[] piece = new byte[PIECE];
            for (int length; (length = in.readNBytes(piece, 0, PIECE)) > 0; ) {
                pacing.before(name, length);
                out.write(piece, 0, length);
            }
            return in.hash().toString().equals(expected.sha256());
        } catch (NoSuchFileException moved) {
            return false;
        }
    }
}
