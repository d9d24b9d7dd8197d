package dev.weir.filters.worker;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.weir.model.store.FailureText;
import dev.weir.model.units.Durations;
import dev.weir.model.units.Sizes;
import dev.weir.model.work.WorkerThreads;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ProtocolException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * One worker's process. While a call is under way, a watchdog ends the process if it takes too long or holds too much
 * memory, or if the calling thread is interrupted. The call then fails with the cause.
 */
final class WorkerProcess implements AutoCloseable {
    private static final long LOOK_MILLIS = 100;

    /** To find a process's children means reading about every process of the machine. */
    private static final int LOOKS_BETWEEN_SEARCHES = 10;

    private static final int SIGNALLED = 128;
    private static final ImmutableMap<Integer, String> SIGNALS =
            ImmutableMap.of(4, "SIGILL", 6, "SIGABRT", 7, "SIGBUS", 8, "SIGFPE", 9, "SIGKILL", 11, "SIGSEGV");

    /** SIGHUP, SIGINT and SIGTERM, which a terminal or systemd sends to all of Weir's processes. */
    private static final ImmutableSet<Integer> STOPS = ImmutableSet.of(1, 2, 15);

    private static final Pattern HELD = Pattern.compile("(?m)^(?:RssAnon|RssShmem|VmSwap):\\s+(\\d+) kB");

    final MessageChannel channel;
    final SharedImage image = new SharedImage();

    private final WorkerLaunch launch;
    private final Process process;
    private final WorkerChildren children;
    private final WorkerOutput output;
    private final Thread drain;
    private final ScheduledExecutorService watchdog =
            Executors.newSingleThreadScheduledExecutor(WorkerThreads.named("Filter watchdog"));

    private volatile long progressedAt;
    private volatile @Nullable FilterFailure verdict;

    private int looks;

    /** An exchange with the worker. */
    interface Call<T> {
        T run() throws IOException;
    }

    WorkerProcess(WorkerLaunch launch, Consumer<String> log) throws FilterFailure {
        this.launch = launch;
        ProcessBuilder builder =
                new ProcessBuilder(launch.command()).directory(launch.folder().toFile());
        builder.environment().putIfAbsent("PYTHONUNBUFFERED", "1");
        // Python would write beside the user's files, and could take a file that changes within a second for the same.
        builder.environment().putIfAbsent("PYTHONDONTWRITEBYTECODE", "1");
        // There is a worker on each core, so the threads of libraries such as NumPy would only be in one another's way.
        builder.environment().putIfAbsent("OMP_NUM_THREADS", "1");
        children = new WorkerChildren(builder);
        try {
            process = builder.start();
        } catch (IOException e) {
            throw new FilterFailure("cannot start " + launch + ": "
                    + FailureText.describe(e).replaceFirst("^error=\\d+, ", "") + launch.remedy());
        }
        output = new WorkerOutput(log);
        channel = new MessageChannel(process.getInputStream(), process.getOutputStream(), output);
        drain = WorkerThreads.named("Filter output").newThread(() -> output.drain(process.getErrorStream()));
        drain.start();
        try {
            Files.writeString(Path.of("/proc/" + process.pid() + "/oom_score_adj"), "1000");
        } catch (IOException notLinux) {
            // Only Linux can be told to end a worker, and not Weir, when the machine runs out of memory.
        }
    }

    boolean isAlive() {
        return verdict == null && process.isAlive();
    }

    /** {@code alive} is called on another thread while the worker is within its time. */
    <T> T call(Duration timeout, Runnable alive, Call<T> call) throws IOException {
        Thread caller = Thread.currentThread();
        progressed();
        ScheduledFuture<?> watching = watchdog.scheduleWithFixedDelay(
                () -> look(timeout, caller, alive), LOOK_MILLIS, LOOK_MILLIS, TimeUnit.MILLISECONDS);
        try {
            T result = call.run();
            output.forget();
            return result;
        } catch (FilterFailure reported) {
            throw reported;
        } catch (ProtocolException broken) {
            end(new FilterFailure(String.valueOf(broken.getMessage())));
            throw requireNonNull(verdict);
        } catch (IOException gone) {
            throw lost();
        } finally {
            watching.cancel(false);
        }
    }

    /** Does Weir's own part of a call, such as copying a large file, in time that does not count against the worker. */
    <T> T unhurried(Call<T> work) throws IOException {
        long used = System.nanoTime() - progressedAt;
        progressedAt = System.nanoTime() + Duration.ofDays(1).toNanos();
        try {
            return work.run();
        } finally {
            progressedAt = System.nanoTime() - used;
        }
    }

    /** Starts the call's time again. */
    void progressed() {
        progressedAt = System.nanoTime();
    }

    /** The end of its input tells the worker to exit. It gets a second for that. */
    @Override
    public void close() {
        watchdog.shutdownNow();
        children.search(process);
        try {
            process.getOutputStream().close();
        } catch (IOException gone) {
            // It has exited already.
        }
        awaitExit();
        end(new FilterFailure("its worker was closed"));
        IOUtils.closeQuietly(image);
    }

    private void look(Duration timeout, Thread caller, Runnable alive) {
        if (++looks % LOOKS_BETWEEN_SEARCHES == 0) {
            children.search(process);
        }
        long held = Stream.concat(Stream.of(process.toHandle()), children.known().stream())
                .mapToLong(WorkerProcess::memoryOf)
                .sum();
        if (caller.isInterrupted()) {
            end(new FilterFailure("Weir is stopping"));
        } else if (!process.isAlive()) {
            // A child may keep the pipe open.
            children.kill();
        } else if (System.nanoTime() - progressedAt > timeout.toNanos()) {
            end(new FilterFailure(
                    FilterFailure.Cause.TIMEOUT,
                    "it gave no answer within its timeout of " + Durations.format(timeout)
                            + ", so its worker was ended"));
        } else if (held > launch.maxMemoryBytes()) {
            end(new FilterFailure("it held " + Sizes.format(held) + ", more than its max_memory of "
                    + Sizes.format(launch.maxMemoryBytes()) + ", so its worker was ended"));
        } else {
            alive.run();
        }
    }

    /** Signals go to the handles, since {@link Process#destroyForcibly} would wait for a write that is blocked. */
    private synchronized void end(FilterFailure cause) {
        verdict = verdict == null ? cause : verdict;
        children.search(process);
        // A client such as docker hands this signal on to its container.
        process.toHandle().destroy();
        awaitExit();
        process.toHandle().destroyForcibly();
        children.kill();
    }

    private IOException lost() {
        if (Thread.currentThread().isInterrupted()) {
            end(new FilterFailure("Weir is stopping"));
            return new InterruptedIOException();
        }
        end(
                awaitExit()
                        ? exitOf(process.exitValue())
                        : new FilterFailure("its worker closed its standard input or output"));
        Uninterruptibles.joinUninterruptibly(drain, Duration.ofSeconds(1));
        FilterFailure cause = requireNonNull(verdict);
        return new FilterFailure(cause.kind(), (cause.getMessage() + "\n" + output.lastLines()).strip());
    }

    private boolean awaitExit() {
        try {
            return process.waitFor(1, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    private static FilterFailure exitOf(int status) {
        String signal = SIGNALS.get(status - SIGNALLED);
        return new FilterFailure(
                STOPS.contains(status - SIGNALLED) ? FilterFailure.Cause.SIGNAL : FilterFailure.Cause.ERROR,
                signal == null ? "its worker exited with the status " + status : "its worker was ended by " + signal);
    }

    /** It is 0 where the system has no {@code /proc}, or the process has ended. */
    private static long memoryOf(ProcessHandle process) {
        try {
            String status = Files.readString(Path.of("/proc/" + process.pid() + "/status"), ISO_8859_1);
            return HELD.matcher(status)
                    .results()
                    .mapToLong(kilobytes -> Long.parseLong(kilobytes.group(1)) << 10)
                    .sum();
        } catch (IOException unknown) {
            return 0;
        }
    }
}
