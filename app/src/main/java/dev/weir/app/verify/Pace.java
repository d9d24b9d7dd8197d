package dev.weir.app.verify;

import com.google.common.util.concurrent.RateLimiter;
import dev.weir.model.store.Wire;

/** Holds a repair to a bandwidth. */
final class Pace implements Wire {
    static final Pace UNLIMITED = new Pace(Double.POSITIVE_INFINITY);

    private static final int MAX_SLICE = 256 << 10;
    private static final int SLICES_PER_SECOND = 20;

    private final RateLimiter limiter;

    Pace(double bytesPerSecond) {
        limiter = RateLimiter.create(bytesPerSecond);
    }

    @Override
    public int sliceBytes() {
        return (int) Math.max(1, Math.min(MAX_SLICE, limiter.getRate() / SLICES_PER_SECOND));
    }

    @Override
    public void send(int bytes) {
        if (bytes > 0) {
            limiter.acquire(bytes);
        }
    }

    @Override
    public void readBack(int bytes) {}
}
