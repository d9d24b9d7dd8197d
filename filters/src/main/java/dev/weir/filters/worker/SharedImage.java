package dev.weir.filters.worker;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A file in memory through which one worker gets its images.  It spares the kernel the work of a pipe. One thread uses it. */
final class SharedImage implements Closeable {
    private static final Path MEMORY = Path.of("/dev/shm");

    private @Nullable Path path;
    private @Nullable FileChannel file;
    private @Nullable MappedByteBuffer mapped;
    private boolean named;
    private boolean unavailable;

    /** Returns the file that now begins with these bytes. It is empty where the system has no such memory, or too little. */
    Optional<Path> put(ByteBuffer pixels) throws IOException {
        if (mapped != null && mapped.capacity() >= pixels.remaining()) {
            mapped.put(0, pixels, pixels.position(), pixels.remaining());
            return Optional.ofNullable(path);
        }
        close();
        if (unavailable) {
            return Optional.empty();
        }
        try {
            path = Files.createTempFile(MEMORY, "weir-image-", "");
            file = FileChannel.open(path, StandardOpenOption.READ, StandardOpenOption.WRITE);
            // A write finds out whether there is room, where a store to the mapping would crash.
            for (ByteBuffer rest = pixels.duplicate(); rest.hasRemaining(); ) {
                file.write(rest);
            }
            mapped = file.map(FileChannel.MapMode.READ_WRITE, 0, pixels.remaining());
            named = true;
            return Optional.of(path);
        } catch (IOException noRoom) {
            unavailable = true;
            close();
            return Optional.empty();
        }
    }

    /** The worker has opened the file by its next message. With no name, the file does not outlast a crash of Weir. */
    void unlink() throws IOException {
        if (named) {
            named = false;
            Files.deleteIfExists(requireNonNull(path));
        }
    }

    /** Java would keep the memory until it collects the mapping, so the file is emptied. */
    @Override
    public void close() throws IOException {
        mapped = null;
        try (FileChannel open = file) {
            file = null;
            if (path != null) {
                Files.deleteIfExists(path);
            }
            if (open != null && open.isOpen()) {
                open.truncate(0);
            }
        }
    }
}
