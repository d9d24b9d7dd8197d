package dev.weir.operators;

import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.apache.flink.streaming.runtime.tasks.ProcessingTimeService;
import org.apache.flink.util.function.RunnableWithException;
import org.apache.flink.util.function.ThrowingConsumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs one key's work on worker threads for a {@link KeyedWorkOperator}, and hands each result back to the task's
 * thread with that key as the current one.
 */
public final class KeyedExecutor {
    private static final Logger LOG = LoggerFactory.getLogger(KeyedExecutor.class);

    private final ProcessingTimeService timers;
    private final Executor workers;
    private final Runnable selectKey;

    public KeyedExecutor(ProcessingTimeService timers, Executor workers, Runnable selectKey) {
        this.timers = timers;
        this.workers = workers;
        this.selectKey = selectKey;
    }

    public long now() {
        return timers.getCurrentProcessingTime();
    }

    /** Does {@code work} on a worker thread, and hands its result to {@code then} on the task's thread. */
    public <T> void inBackground(Supplier<T> work, ThrowingConsumer<T, Exception> then) {
        workers.execute(() -> {
            T result = work.get();
            later(Duration.ZERO, () -> then.accept(result));
        });
    }

    /** Runs the action on the task's thread after the delay. Any thread may call this. */
    public void later(Duration delay, RunnableWithException action) {
        try {
            var unused = timers.registerTimer(now() + delay.toMillis(), time -> {
                selectKey.run();
                action.run();
            });
        } catch (IllegalStateException taskEnded) {
            // The catalog does not show the work as done, so the next start takes it up again.
            LOG.debug("Work outlived its task", taskEnded);
        }
    }
}
