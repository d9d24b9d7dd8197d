package dev.weir.filters.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.base.Stopwatch;
import com.google.common.collect.EvictingQueue;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Queue;
import java.util.function.Consumer;

/** Passes on what a worker prints, at a limited rate, and keeps the end of it for the message about a crash. Threads may share it. */
final class WorkerOutput implements Consumer<String> {
    private static final int MAX_LINE = 1000;
    private static final int LINES_KEPT = 40;
    private static final int LINES_A_MINUTE = 200;

    private final Consumer<String> log;
    private final Queue<String> last = EvictingQueue.create(LINES_KEPT);
    private final Stopwatch minute = Stopwatch.createStarted();
    private int logged;

    WorkerOutput(Consumer<String> log) {
        this.log = log;
    }

    /** Reads the stream to its end. */
    void drain(InputStream errors) {
        try (InputStream in = new BufferedInputStream(errors)) {
            for (byte[] line; (line = MessageChannel.readLine(in, MAX_LINE)) != null; ) {
                accept(new String(line, UTF_8));
            }
        } catch (IOException ended) {
            // The worker was ended.
        }
    }

    @Override
    public synchronized void accept(String text) {
        String line = Ascii.truncate(text, MAX_LINE, "...");
        last.add(line);
        if (minute.elapsed().toMinutes() > 0) {
            minute.reset().start();
            logged = 0;
        }
        if (logged <= LINES_A_MINUTE) {
            log.accept(logged++ < LINES_A_MINUTE ? line : "(more is printed, and is left out for up to a minute)");
        }
    }

    synchronized void forget() {
        last.clear();
    }

    synchronized String lastLines() {
        return String.join("\n", last);
    }
}
