package dev.weir.app.run;

import static java.util.Objects.requireNonNullElse;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.flink.api.common.JobID;

/** The checkpoints in a home: a folder for each run, of which only the newest with a whole checkpoint matters. */
record Checkpoints(Path root) {
    /** Any checkpoint would do, since the job catches up with the catalog; the newest leaves least to read. */
    Optional<Path> newest() throws IOException {
        if (!Files.isDirectory(root)) {
            return Optional.empty();
        }
        try (Stream<Path> found = Files.find(root, 3, (path, attributes) -> path.endsWith("_metadata"))) {
            return found.max(Comparator.comparingLong(path -> path.toFile().lastModified()))
                    .map(Path::getParent);
        }
    }

    /** A run's first checkpoint shares no file with the one that it started from, so then the others can go. */
    boolean dropOthersOnceTaken(JobID job) throws IOException {
        File own = root.resolve(job.toString()).toFile();
        File[] taken = own.listFiles(checkpoint -> new File(checkpoint, "_metadata").exists());
        if (taken == null || taken.length == 0) {
            return false;
        }
        for (File run : requireNonNullElse(root.toFile().listFiles(), new File[0])) {
            if (!run.equals(own) && run.getName().matches("[0-9a-f]{32}")) {
                MoreFiles.deleteRecursively(run.toPath(), RecursiveDeleteOption.ALLOW_INSECURE);
            }
        }
        return true;
    }
}
