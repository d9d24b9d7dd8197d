package dev.weir.operators.transfer;

import java.io.InterruptedIOException;
import java.util.PriorityQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Holds a link to its bandwidth. Each slice of it goes to the most urgent transfer that is waiting for one, so a large
 * upload of low priority stands still while an urgent blob passes, and a transfer that hangs holds up no other.
 */
final class Throttle {
    private static final int MAX_SLICE = 256 << 10;
    private static final int SLICES_PER_SECOND = 20;
    /** Time that the link stood unused may be made up for, up to this much. */
    private static final long MAX_CREDIT_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    private final @Nullable Long bytesPerSecond;
    private final PriorityQueue<Ticket> waiting = new PriorityQueue<>();
    private long paidUntil = System.nanoTime();

    Throttle(@Nullable Long bytesPerSecond) {
        this.bytesPerSecond = bytesPerSecond;
    }

    boolean isLimited() {
        return bytesPerSecond != null;
    }

    /** How many bytes to ask for at a time. */
    int sliceBytes() {
        return bytesPerSecond == null
                ? MAX_SLICE
                : (int) Math.max(1, Math.min(MAX_SLICE, bytesPerSecond / SLICES_PER_SECOND));
    }

    /** Returns when the link has had the time to carry {@code bytes} more. */
    void acquire(Ticket ticket, int bytes) throws InterruptedIOException {
        if (bytesPerSecond == null) {
            return;
        }
        try {
            pay(ticket, (long) Math.ceil(bytes * 1e9 / bytesPerSecond));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
    }

    private synchronized void pay(Ticket ticket, long costNanos) throws InterruptedException {
        if (waiting.isEmpty()) {
            paidUntil = Math.max(paidUntil, System.nanoTime() - MAX_CREDIT_NANOS);
        }
        waiting.add(ticket);
        try {
            while (true) {
                long remaining = paidUntil + costNanos - System.nanoTime();
                if (!ticket.equals(waiting.peek())) {
                    wait();
                } else if (remaining > 0) {
                    TimeUnit.NANOSECONDS.timedWait(this, remaining);
                } else {
                    paidUntil = Math.max(paidUntil + costNanos, System.nanoTime() - MAX_CREDIT_NANOS);
                    return;
                }
            }
        } finally {
            waiting.remove(ticket);
            notifyAll();
        }
    }
}
