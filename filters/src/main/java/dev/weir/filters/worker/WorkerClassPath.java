package dev.weir.filters.worker;

import com.google.common.base.Splitter;
import dev.weir.filters.content.ScratchFolders;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/** The class path of a worker JVM: Weir's own code, which on a cluster lies in the job's jar alone, and then that of this JVM. */
final class WorkerClassPath {
    private static @Nullable Path link;

    private WorkerClassPath() {}

    static String get() throws IOException {
        Stream<Path> inherited = Splitter.on(File.pathSeparatorChar)
                .omitEmptyStrings()
                .splitToStream(System.getProperty("java.class.path"))
                .map(entry -> Path.of(entry).toAbsolutePath());
        return Stream.concat(Stream.of(own()), inherited)
                .map(Path::toString)
                .collect(Collectors.joining(File.pathSeparator));
    }

    /** A TaskManager keeps the jar in a folder whose name has a colon, which a class path cannot hold. */
    private static synchronized Path own() throws IOException {
        Path code = FileUtils.toFile(
                        JvmWorker.class.getProtectionDomain().getCodeSource().getLocation())
                .toPath()
                .toAbsolutePath();
        if (!code.toString().contains(File.pathSeparator)) {
            return code;
        }
        if (link == null || !Files.exists(link)) {
            Path folder = ScratchFolders.create();
            link = Files.createSymbolicLink(folder.resolve("weir.jar"), code);
            Stream.of(folder, link).forEach(path -> path.toFile().deleteOnExit());
        }
        return link;
    }
}
