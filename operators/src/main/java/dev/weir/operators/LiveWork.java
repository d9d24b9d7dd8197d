package dev.weir.operators;

import java.util.concurrent.atomic.AtomicInteger;

/**
 * Counts the live granules that filters are working on in this JVM, so that reprocessing takes only the cores that
 * they leave. Work in another JVM competes for none of them.
 */
public final class LiveWork implements AutoCloseable {
    private static final AtomicInteger UNDER_WAY = new AtomicInteger();

    private LiveWork() {}

    public static LiveWork begin() {
        UNDER_WAY.incrementAndGet();
        return new LiveWork();
    }

    public static int underWay() {
        return UNDER_WAY.get();
    }

    @Override
    public void close() {
        UNDER_WAY.decrementAndGet();
    }
}
