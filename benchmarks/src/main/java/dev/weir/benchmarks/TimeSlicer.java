package dev.weir.benchmarks;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.Range;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.commons.lang3.function.FailableRunnable;

/**
 * Stops the job at intervals, so that a benchmark can give its peers a turn on the same cores. A shared machine's
 * speed drifts by more than the differences that are being measured, and so all meet the same drift.
 */
final class TimeSlicer {
    private final Duration length;
    private final FailableRunnable<Exception> peers;
    private final List<Range<Long>> stops = new ArrayList<>();
    private long runsSince = System.currentTimeMillis();

    TimeSlicer(Duration length, FailableRunnable<Exception> peers) {
        this.length = length;
        this.peers = peers;
    }

    void takeIfDue(Process process) throws Exception {
        long start = System.currentTimeMillis();
        if (start - runsSince >= length.toMillis() && signal("STOP", process)) {
            try {
                peers.run();
            } finally {
                // A process that is already exiting takes the first signal, and does not stop.
                checkState(signal("CONT", process) || !process.isAlive(), "the process cannot be continued");
            }
            runsSince = System.currentTimeMillis();
            stops.add(Range.closed(start, runsSince));
        }
    }

    /** The time between two moments for which the process was not stopped. */
    long runningMillis(long from, long to) {
        return to
                - from
                - stops.stream()
                        .mapToLong(stop ->
                                Math.max(0, Math.min(to, stop.upperEndpoint()) - Math.max(from, stop.lowerEndpoint())))
                        .sum();
    }

    private static boolean signal(String name, Process process) throws IOException {
        // Its filters' workers are stopped and continued with it.
        String workers = process.descendants().map(worker -> " " + worker.pid()).collect(Collectors.joining());
        return Programs.run(new ProcessBuilder(
                                "sh",
                                "-c",
                                "kill -%1$s %2$d && { kill -%1$s %2$d%3$s || true; }"
                                        .formatted(name, process.pid(), workers)))
                        .exit()
                == 0;
    }
}
