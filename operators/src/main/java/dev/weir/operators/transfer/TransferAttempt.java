package dev.weir.operators.transfer;

import dev.weir.model.granule.Blob;
import dev.weir.model.ledger.Copy;
import dev.weir.model.ledger.EventType;
import dev.weir.model.ledger.ReducedContent;
import dev.weir.model.lifecycle.CopyNames;
import dev.weir.model.lifecycle.QueuePosition;
import dev.weir.model.lifecycle.StoredCopy;
import dev.weir.model.lifecycle.TierPath;
import dev.weir.model.lifecycle.TransferOrder;
import dev.weir.model.store.BlobStore;
import dev.weir.model.store.FailureText;
import dev.weir.model.store.SpoolLayout;
import dev.weir.model.store.TransferPacer;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** One try at an order, on a worker thread. It may be repeated at any point: it writes, verifies, and then reports. */
final class TransferAttempt implements TransferPacer {

    /** How a try ended. */
    sealed interface Outcome {}

    /**
     * The order is done with, as the event tells.
     *
     * @param made the copy that it stored, under the key that it got
     */
    record Done(
            EventType event,
            String reason,
            @Nullable Copy made,
            @Nullable ReducedContent reduced) implements Outcome {
        static Done of(EventType event, String reason) {
            return new Done(event, reason, null, null);
        }
    }

    /** The copy that the order rests on is missing or damaged. */
    record BasisLost(String reason) implements Outcome {}

    /** The copy to read is being restored from an archive class. */
    record Restoring() implements Outcome {}

    /** The try failed, through a fault of the stores that any order would meet, or else through one of its own. */
    record Failed(String cause, boolean storeDown) implements Outcome {}

    /** Stores are asked for this rather than for the order's object, whose own fault would pass for theirs. */
    private static final String NO_OBJECT = "absent";

    final TransferOrder order;
    final Instant startedAt;

    private final TransferStores stores;
    private final Transforms transforms;
    private final Throttle throttle;
    private final AtomicLong allBytesMoved;
    private final AtomicLong bytesMoved = new AtomicLong();
    private final LongSupplier clock;
    private volatile QueuePosition position;
    private volatile long lastProgress;
    private volatile boolean waitingForBandwidth;

    TransferAttempt(
            TransferOrder order,
            TransferStores stores,
            Transforms transforms,
            Throttle throttle,
            AtomicLong allBytesMoved,
            LongSupplier clock) {
        this.order = order;
        this.position = QueuePosition.of(order);
        this.stores = stores;
        this.transforms = transforms;
        this.throttle = throttle;
        this.allBytesMoved = allBytesMoved;
        this.clock = clock;
        this.lastProgress = clock.getAsLong();
        this.startedAt = Instant.ofEpochMilli(lastProgress);
    }

    TierPath path() {
        return order.lane();
    }

    int priority() {
        return position.priority();
    }

    /** The same order, with another priority, as when a user asks for a blob that is on its way. */
    void reissued(TransferOrder changed) {
        position = QueuePosition.of(changed);
    }

    /** How long the stores have kept it waiting. */
    Duration silence() {
        return waitingForBandwidth ? Duration.ZERO : Duration.ofMillis(clock.getAsLong() - lastProgress);
    }

    Outcome run() {
        try {
            return switch (order.effect()) {
                case STORE -> new CopyAttempt(order, stores, this, transforms).run();
                case FREE_SPOOL -> freeSpool();
                case DELETE -> delete();
            };
        } catch (IOException | RuntimeException failure) {
            allBytesMoved.addAndGet(-bytesMoved.get());
            return diagnose(failure);
        }
    }

    @Override
    public int sliceBytes() {
        return throttle.sliceBytes();
    }

    @Override
    public void send(int bytes) throws IOException {
        sendHeaders(bytes);
        readBack(bytes);
    }

    @Override
    public void sendHeaders(int bytes) throws IOException {
        waitingForBandwidth = true;
        try {
            throttle.acquire(position, bytes);
            readBack(0);
        } finally {
            waitingForBandwidth = false;
        }
    }

    @Override
    public void readBack(int bytes) {
        lastProgress = clock.getAsLong();
        bytesMoved.addAndGet(bytes);
        allBytesMoved.addAndGet(bytes);
    }

    private Outcome freeSpool() throws IOException {
        if (stores.ships()) {
            stores.spool().delete(order.spoolObject());
            return Done.of(EventType.SPOOL_FREED, "its copy was verified when it was stored");
        }
        Optional<String> fault = faultOf(stores.tier(), order.copy(), order.blob());
        if (fault.isPresent()) {
            return Done.of(EventType.COPY_LOST, "the copy was " + fault.get() + " when the spool was to be freed");
        }
        stores.spool().delete(order.spoolObject());
        return Done.of(EventType.SPOOL_FREED, "its copy is verified");
    }

    private Outcome delete() throws IOException {
        StoredCopy survivor = order.basis();
        Optional<String> fault = survivor == null
                ? Optional.empty()
                : faultOf(stores.basis(), survivor.copy(), survivor.contentOf(order.blob()));
        if (fault.isPresent()) {
            return new BasisLost("the copy was " + fault.get() + " when the one in "
                    + order.copy().tier() + " was to be deleted");
        }
        if (order.unfinished() != null) {
            // First, since nothing would remember it once this copy has gone.
            String catalogId = stores.basis().copyKeys().catalogId();
            Copy unfinished =
                    CopyNames.marked(order.unfinished(), catalogId, order.blob().sha256());
            stores.basis().delete(unfinished.objectKey());
        }
        stores.tier().delete(order.copy().objectKey());
        return Done.of(
                EventType.COPY_DELETED,
                survivor == null
                        ? "as ordered"
                        : "its copy in " + survivor.copy().tier() + " is verified");
    }

    /** A copy was verified when it was made, but that may have been before a long stop. */
    private Optional<String> faultOf(BlobStore store, Copy copy, Blob content) throws IOException {
        try {
            return store.holds(copy.objectKey(), content, this) ? Optional.empty() : Optional.of("damaged");
        } catch (NoSuchFileException missing) {
            // This throws if it is the store that has gone.
            if (store.size(copy.objectKey()).isPresent()) {
                throw missing;
            }
            return Optional.of("missing");
        }
    }

    private Failed diagnose(Exception failure) {
        try {
            stores.tier().check();
            if (!order.spoolObject().isEmpty()) {
                stores.spool().size(SpoolLayout.BLOBS + NO_OBJECT);
            }
            if (order.otherCopy() != null) {
                stores.basis().size(NO_OBJECT);
            }
            return new Failed(FailureText.describe(failure), false);
        } catch (IOException | RuntimeException down) {
            return new Failed(FailureText.describe(down), true);
        }
    }
}
