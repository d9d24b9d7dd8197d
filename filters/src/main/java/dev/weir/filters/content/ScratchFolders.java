package dev.weir.filters.content;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.weir.model.naming.StoredNames;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Makes private folders for the copies that filters read and write. They lie in one folder for each process, in Java's
 * temporary folder. That is locked while its process lives, so the next process can delete what a crash has left.
 */
public final class ScratchFolders {
    private static final String PREFIX = "weir-filters-";
    private static final String LOCK = "lock";

    private static @Nullable Path root;

    @SuppressWarnings("unused") // The lock lasts for as long as this is reachable.
    private static @Nullable FileLock lock;

    private ScratchFolders() {}

    public static synchronized Path create() throws IOException {
        // A system may clear its temporary folder while Weir runs.
        if (root == null || !Files.isDirectory(root)) {
            // In a container each start has the same process id.
            String own = PREFIX + ProcessHandle.current().pid() + "-"
                    + ManagementFactory.getRuntimeMXBean().getStartTime() + "-";
            root = Files.createTempDirectory(own);
            Path unnamed = root.resolve(LOCK + ".new");
            lock = FileChannel.open(unnamed, StandardOpenOption.CREATE, StandardOpenOption.WRITE)
                    .lock();
            Files.move(unnamed, root.resolve(LOCK));
            root.toFile().deleteOnExit();
            root.resolve(LOCK).toFile().deleteOnExit();
            deleteAbandoned(requireNonNull(root.getParent()), own);
        }
        return Files.createTempDirectory(root, "");
    }

    /** The path for a file whose name comes from input. It keeps the name where that is one that a folder can hold. */
    public static Path fileIn(Path folder, String name) {
        boolean usable = name.matches("[^/\\x00]+") && !name.matches("\\.\\.?") && name.getBytes(UTF_8).length <= 255;
        return folder.resolve(usable ? name : StoredNames.segment(name));
    }

    public static void delete(Path folder) throws IOException {
        if (Files.exists(folder)) {
            MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
        }
    }

    /** Those of this process are passed over, since closing any channel to a lock would release it. */
    private static void deleteAbandoned(Path temp, String own) throws IOException {
        try (DirectoryStream<Path> all = Files.newDirectoryStream(temp, PREFIX + "*")) {
            for (Path folder : Iterables.filter(
                    all, other -> !other.getFileName().toString().startsWith(own))) {
                try (FileChannel held =
                        FileChannel.open(folder.resolve(LOCK), StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS)) {
                    if (held.tryLock() != null) {
                        delete(folder);
                    }
                } catch (IOException notOurs) {
                    LoggerFactory.getLogger(ScratchFolders.class).debug("Cannot clear {}", folder, notOurs);
                }
            }
        }
    }
}
