package dev.weir.operators.transfer;

import com.google.common.hash.Hashing;
import com.google.common.hash.HashingInputStream;
import dev.weir.model.granule.Blob;
import dev.weir.model.ledger.EventType;
import dev.weir.model.lifecycle.Order;
import dev.weir.model.store.BlobStore;
import dev.weir.model.store.Failures;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/** One try at an order, on a worker thread. It may be repeated at any point: it writes, verifies, and then reports. */
final class Transfer {
    /** How a try ended. */
    sealed interface Outcome {}

    /** The order is done with, as the event tells. */
    record Done(EventType event, String reason) implements Outcome {}

    /** The try failed, through a fault of the stores that any order would meet, or else through one of its own. */
    record Failed(String cause, boolean storeDown) implements Outcome {}

    final Order order;
    final Instant startedAt;

    private final BlobStore spool;
    private final BlobStore tier;
    private final Throttle throttle;
    private final AtomicLong bytesSent;
    private final LongSupplier clock;
    private long sent;
    private volatile long lastProgress;
    private volatile boolean waitingForBandwidth;

    Transfer(
            Order order, BlobStore spool, BlobStore tier, Throttle throttle, AtomicLong bytesSent, LongSupplier clock) {
        this.order = order;
        this.spool = spool;
        this.tier = tier;
        this.throttle = throttle;
        this.bytesSent = bytesSent;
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
            };
        } catch (IOException | RuntimeException failure) {
            bytesSent.addAndGet(-sent);
            return diagnose(failure);
        }
    }

    private Outcome store() throws IOException {
        Blob blob = order.blob();
        if (tier.roomBytes() < blob.sizeBytes()) {
            return new Failed("the tier's disk is full", true);
        }
        String key = order.copy().objectKey();
        tier.put(key, this::send);
        if (!tier.sha256(key).equals(blob.sha256())) {
            throw new IOException("the copy at " + uri() + " does not match its checksum");
        }
        return new Done(EventType.STORED, "priority " + order.priority());
    }

    private void send(OutputStream out) throws IOException {
        Ticket ticket = Ticket.of(order);
        byte[] slice = new byte
                [(int) Math.max(1, Math.min(throttle.sliceBytes(), order.blob().sizeBytes()))];
        try (HashingInputStream in = new HashingInputStream(Hashing.sha256(), spool.open(order.spoolObject()))) {
            for (int length; (length = in.readNBytes(slice, 0, slice.length)) > 0; ) {
                waitingForBandwidth = true;
                throttle.acquire(ticket, length);
                lastProgress = clock.getAsLong();
                waitingForBandwidth = false;
                out.write(slice, 0, length);
                if (throttle.isLimited()) {
                    out.flush();
                }
                bytesSent.addAndGet(length);
                sent += length;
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
        if (!tier.sha256(key).equals(order.blob().sha256())) {
            return new Done(EventType.COPY_LOST, "the copy was damaged when the spool was to be freed");
        }
        spool.delete(order.spoolObject());
        return new Done(EventType.SPOOL_FREED, "its copy is verified");
    }

    private Failed diagnose(Exception failure) {
        try {
            tier.check();
            spool.size(order.spoolObject());
            return new Failed(Failures.describe(failure), false);
        } catch (IOException | RuntimeException down) {
            return new Failed(Failures.describe(down), true);
        }
    }
}
