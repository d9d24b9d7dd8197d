package dev.weir.operators.transfer;

import com.google.common.hash.Hashing;
import com.google.common.hash.HashingInputStream;
import dev.weir.model.granule.Blob;
import dev.weir.model.ledger.EventType;
import dev.weir.model.lifecycle.Effect;
import dev.weir.model.lifecycle.Order;
import dev.weir.model.store.BlobStore;
import dev.weir.model.store.Failures;
import dev.weir.model.store.Wire;
import dev.weir.model.units.Sizes;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/** One try at an order, on a worker thread. It may be repeated at any point: it writes, verifies, and then reports. */
final class Transfer implements Wire {
    /** With less room than this a tier is full. With more, only the blobs that do not fit wait. */
    private static final long FULL_BELOW = 16 << 20;

    /** How a try ended. */
    sealed interface Outcome {}

    /** The order is done with, as the event tells. */
    record Done(EventType event, String reason) implements Outcome {}

    /** The try failed, through a fault of the stores that any order would meet, or else through one of its own. */
    record Failed(String cause, boolean storeDown) implements Outcome {}

    final Order order;
    final Instant startedAt;

    private final Ticket ticket;
    private final BlobStore spool;
    private final BlobStore tier;
    private final Throttle throttle;
    private final AtomicLong allBytesMoved;
    private final AtomicLong bytesMoved = new AtomicLong();
    private final LongSupplier clock;
    private volatile long lastProgress;
    private volatile boolean waitingForBandwidth;

    Transfer(
            Order order,
            BlobStore spool,
            BlobStore tier,
            Throttle throttle,
            AtomicLong allBytesMoved,
            LongSupplier clock) {
        this.order = order;
        this.ticket = Ticket.of(order);
        this.spool = spool;
        this.tier = tier;
        this.throttle = throttle;
        this.allBytesMoved = allBytesMoved;
        this.clock = clock;
        this.lastProgress = clock.getAsLong();
        this.startedAt = Instant.ofEpochMilli(lastProgress);
    }

    String uri() {
        return tier.uriOf(order.copy().objectKey());
    }

    /** How long the stores have kept it waiting. */
    Duration silence() {
        return waitingForBandwidth ? Duration.ZERO : Duration.ofMillis(clock.getAsLong() - lastProgress);
    }

    Outcome run() {
        try {
            return switch (order.effect()) {
                case STORE -> store();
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
        waitingForBandwidth = true;
        try {
            throttle.acquire(ticket, bytes);
            readBack(bytes);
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

    private Outcome store() throws IOException {
        Blob blob = order.blob();
        long room = tier.roomBytes();
        if (room < blob.sizeBytes()) {
            return room < FULL_BELOW
                    ? new Failed("the tier's disk is full", true)
                    : new Failed("the tier's disk has no room for " + Sizes.format(blob.sizeBytes()), false);
        }
        String key = order.copy().objectKey();
        tier.putCopy(key, blob, this::readSpool, this);
        if (!tier.holds(key, blob, this)) {
            throw new IOException("the copy at " + uri() + " does not match its checksum");
        }
        return new Done(EventType.STORED, "priority " + order.priority());
    }

    private void readSpool(OutputStream out) throws IOException {
        try (HashingInputStream in = new HashingInputStream(Hashing.sha256(), spool.open(order.spoolObject()))) {
            byte[] buffer = new byte[64 << 10];
            for (int length; (length = in.readNBytes(buffer, 0, buffer.length)) > 0; ) {
                out.write(buffer, 0, length);
            }
            if (!in.hash().toString().equals(order.blob().sha256())) {
                throw new IOException(spool.uriOf(order.spoolObject()) + " does not match its checksum");
            }
        }
    }

    /** The copy was verified when it was made, but that may have been before a long stop. */
    private Outcome freeSpool() throws IOException {
        String key = order.copy().objectKey();
        if (tier.size(key).isEmpty()) {
            return new Done(EventType.COPY_LOST, "the copy was missing when the spool was to be freed");
        }
        if (!tier.holds(key, order.blob(), this)) {
            return new Done(EventType.COPY_LOST, "the copy was damaged when the spool was to be freed");
        }
        spool.delete(order.spoolObject());
        return new Done(EventType.SPOOL_FREED, "its copy is verified");
    }

    private Outcome delete() throws IOException {
        tier.delete(order.copy().objectKey());
        return new Done(EventType.COPY_DELETED, "as ordered");
    }

    private Failed diagnose(Exception failure) {
        try {
            tier.check();
            if (order.effect() != Effect.DELETE) {
                spool.size(order.spoolObject());
            }
            return new Failed(Failures.describe(failure), false);
        } catch (IOException | RuntimeException down) {
            return new Failed(Failures.describe(down), true);
        }
    }
}
