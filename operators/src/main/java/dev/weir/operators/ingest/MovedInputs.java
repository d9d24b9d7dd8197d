package dev.weir.operators.ingest;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import dev.weir.model.naming.MovedPaths;
import dev.weir.model.reject.Reject;
import dev.weir.model.workflow.CollectionId;
import dev.weir.model.workflow.CollectionSpec;
import dev.weir.model.workflow.FolderSpec;
import dev.weir.model.workflow.SourceSpec;
import dev.weir.model.workflow.Workflow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;

/**
 * Tells a file that was moved from a second file with the same content and time, which another camera has written. It
 * is a second one if the first still lies in the watched folder, or if it was written after the first was read and the
 * first one's folder is still there.
 */
final class MovedInputs {
    private final Workflow workflow;

    MovedInputs(Workflow workflow) {
        this.workflow = workflow;
    }

    static boolean isFile(String source) {
        return source.startsWith("/");
    }

    /**
     * Whether the file at {@code source} is the one that was read at {@code earlier}. In doubt it is not, which loses nothing.
     *
     * @param earlier empty if that is no longer known
     */
    boolean isSameFile(CollectionId collection, String earlier, Instant readAt, String source) {
        SourceSpec spec =
                workflow.collection(collection).map(CollectionSpec::source).orElse(null);
        if (!(spec instanceof FolderSpec folder) || !isFile(source)) {
            return false;
        }
        if (earlier.equals(source) || !isFile(earlier)) {
            return true;
        }
        try {
            Path file = Path.of(source);
            Path root = Path.of(folder.folder());
            for (String place : MovedPaths.below(root.toString(), earlier)) {
                Path first = Path.of(place);
                if (!first.equals(file) && (holdsTheSame(first, file) || isLaterNeighbour(first, readAt, file, root))) {
                    return false;
                }
            }
            return true;
        } catch (IOException | InvalidPathException cannotTell) {
            return false;
        }
    }

    /** The latest reject of the same file, if a source has refused it before at another path. */
    Optional<Reject> earlierReject(Reject reject, KnownInputs inputs) throws Exception {
        for (Reject row : inputs.rejectsLike(reject)) {
            Reject latest = inputs.get(row.inputId()).reject();
            // A file at the path where the reject was first made is another version, unless the reject has moved since.
            if (latest != null
                    && reject.attempt() <= latest.attempt()
                    && !row.source().equals(reject.source())
                    && isSameFile(reject.collection(), latest.source(), latest.rejectedAt(), reject.source())) {
                return Optional.of(latest);
            }
        }
        return Optional.empty();
    }

    /** The same reject for a file that has moved. It is dated later, so that it takes the earlier row's place. */
    static Reject at(String source, Reject earlier, Instant now) {
        return new Reject(
                earlier.collection(),
                source,
                earlier.inputId(),
                earlier.attempt(),
                earlier.camera(),
                earlier.inputTime(),
                earlier.code(),
                earlier.message(),
                Comparators.max(now, earlier.rejectedAt().plusMillis(1)));
    }

    private static boolean holdsTheSame(Path first, Path file) throws IOException {
        return Files.isRegularFile(first, LinkOption.NOFOLLOW_LINKS)
                && Files.size(first) == Files.size(file)
                && Files.mismatch(first, file) < 0;
    }

    private static boolean isLaterNeighbour(Path first, Instant readAt, Path file, Path root) throws IOException {
        Path folder = requireNonNull(first.getParent());
        return !folder.equals(root)
                && Files.isDirectory(folder)
                && Files.getLastModifiedTime(file).toInstant().isAfter(readAt);
    }
}
