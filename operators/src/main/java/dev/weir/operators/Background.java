package dev.weir.operators;

import com.google.common.collect.Comparators;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;

/** What the operators share that keep a queue for each key and do its I/O on worker threads. */
public final class Background {
    private static final Duration FIRST_DELAY = Duration.ofSeconds(1);
    private static final Duration MAX_DELAY = Duration.ofSeconds(30);

    private Background() {}

    public static ExecutorService workers(String name) {
        return Executors.newCachedThreadPool(new ThreadFactoryBuilder()
                .setNameFormat(name + " %d")
                .setDaemon(true)
                .build());
    }

    /** How long to wait after so many failures in a row. */
    public static Duration backOff(int failures) {
        return Comparators.min(FIRST_DELAY.multipliedBy(1L << Math.min(failures - 1, 10)), MAX_DELAY);
    }

    public static boolean isKeyedHere(RuntimeContext context, String key) {
        var task = context.getTaskInfo();
        int owner = KeyGroupRangeAssignment.assignKeyToParallelOperator(
                key, task.getMaxNumberOfParallelSubtasks(), task.getNumberOfParallelSubtasks());
        return owner == task.getIndexOfThisSubtask();
    }
}
