package dev.weir.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/** Looks into folders that a job may be changing. */
public final class Folders {
    private Folders() {}

    /** At any depth, sorted, without stores' labels and descriptions. Unlike {@link Files#walk}, it passes over what is deleted meanwhile. */
    public static List<Path> filesIn(Path folder) {
        SortedSet<Path> files = new TreeSet<>();
        try {
            Files.walkFileTree(folder, new SimpleFileVisitor<>() {
                @Override
                public FileVisitResult preVisitDirectory(Path inner, BasicFileAttributes attributes) {
                    return inner.endsWith(".weir/users") || inner.endsWith(".weir/catalogs")
                            ? FileVisitResult.SKIP_SUBTREE
                            : FileVisitResult.CONTINUE;
                }

                @Override
                public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                    if (Files.isRegularFile(file) && !file.endsWith(".weir/store.json")) {
                        files.add(file);
                    }
                    return FileVisitResult.CONTINUE;
                }

                @Override
                public FileVisitResult visitFileFailed(Path file, IOException failure) throws IOException {
                    return failure instanceof NoSuchFileException
                            ? FileVisitResult.CONTINUE
                            : super.visitFileFailed(file, failure);
                }
            });
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return List.copyOf(files);
    }

    /**
     * The bytes of each file, as ISO 8859-1 text. It passes over a file that goes before it is read, as SQLite's {@code -wal}
     * file does when the last connection closes.
     */
    public static Map<Path, String> contentsOf(Path folder) throws IOException {
        Map<Path, String> contents = new TreeMap<>();
        for (Path file : filesIn(folder)) {
            try {
                contents.put(file, Files.readString(file, StandardCharsets.ISO_8859_1));
            } catch (NoSuchFileException gone) {
                // It holds nothing any more.
            }
        }
        return contents;
    }

    /** Like {@link #filesIn}, without the files that SQLite keeps beside a database only while that is open. */
    public static List<Path> lastingFilesIn(Path folder) {
        return filesIn(folder).stream()
                .filter(file -> !file.getFileName().toString().matches(".*\\.db-(wal|shm|journal)"))
                .toList();
    }
}
