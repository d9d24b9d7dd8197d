package dev.weir.app;

import dev.weir.app.run.ProcessHost;
import dev.weir.app.run.RunHost;
import dev.weir.job.WeirJob;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;

/** Hosts one command in the test's JVM. Its job commits sooner than usual, and the test stops it and moves its clock. */
final class InProcessHost implements RunHost {
    private static final WeirJob.Cadence FAST = WeirJob.Cadence.USUAL.withCommit(Duration.ofMillis(250));

    private final CountDownLatch stop = new CountDownLatch(1);
    private final AtomicLong skippedNanos = new AtomicLong();
    private final boolean logs;

    InProcessHost(boolean logs) {
        this.logs = logs;
    }

    void skip(Duration time) {
        skippedNanos.addAndGet(time.toNanos());
    }

    @Override
    public CountDownLatch stopSignal() {
        return stop;
    }

    @Override
    public void logTo(Path file) {
        if (logs) {
            new ProcessHost().logTo(file);
        }
    }

    @Override
    public WeirJob.Cadence cadence() {
        return FAST;
    }

    @Override
    public long nanoTime() {
        return System.nanoTime() + skippedNanos.get();
    }
}
