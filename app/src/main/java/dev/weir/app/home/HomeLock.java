package dev.weir.app.home;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.weir.app.CommandFailure;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;

/** Keeps a second run out of a home. The operating system lets go of it however its process ends. */
public final class HomeLock implements Closeable {
    private static final int TRIES = 10;

    private final FileChannel channel;

    private HomeLock(FileChannel channel) {
        this.channel = channel;
    }

    public static HomeLock acquire(Home home) throws IOException {
        Files.createDirectories(home.marker());
        FileChannel channel = FileChannel.open(file(home), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        // A command that asks whether a job is running holds the lock for an instant.
        for (int i = 0; i < TRIES; i++) {
            if (channel.tryLock() != null) {
                HomeLock lock = new HomeLock(channel);
                home.publish(JobPulse.STARTING);
                return lock;
            }
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(50));
        }
        channel.close();
        String owner = home.pulse()
                .map(JobPulse::pid)
                .map(pid -> " (process " + pid + ")")
                .orElse("");
        throw CommandFailure.failed("Another weir run" + owner + " is using the home " + home.root()
                + ". Stop it first, or give this one another --home.");
    }

    /** Not for the process that holds the lock: closing any channel of the file would release it. */
    static boolean isHeld(Home home) throws IOException {
        try (FileChannel channel = FileChannel.open(file(home), StandardOpenOption.READ)) {
            return channel.tryLock(0, Long.MAX_VALUE, true) == null;
        } catch (NoSuchFileException neverRun) {
            return false;
        }
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }

    private static Path file(Home home) {
        return home.marker().resolve("lock");
    }
}
