package dev.weir.model.workflow;

import static java.util.Objects.requireNonNull;

import dev.weir.model.naming.MovedPaths;
import dev.weir.model.naming.StoredNames;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A user's filter, which runs in a worker process.
 *
 * @param file the Python file or the jar; null for a command
 * @param entry the function or the class; empty for a command
 * @param command the command or Python's interpreter, as the workflow spells it; empty for a jar
 * @param options a JSON object, which may hold secrets
 * @param folder that of the workflow file, in which the worker runs
 * @param timeout how long it may take for a granule, counted anew at each further frame
 */
public record FilterProgram(
        Language language,
        @Nullable URI file,
        String entry,
        List<String> command,
        String options,
        URI folder,
        Duration timeout,
        long maxMemoryBytes)
        implements FilterCode {
    public static final Duration USUAL_TIMEOUT = Duration.ofMinutes(1);
    public static final long USUAL_MEMORY = 4_000_000_000L;

    /** How its worker is started. */
    public enum Language {
        PYTHON,
        COMMAND,
        JAVA
    }

    public FilterProgram {
        command = List.copyOf(command);
    }

    /** Its name in the ledger, as a transform. Its folder is no part of that, and its options are only as a hash. */
    public String id() {
        String name =
                switch (language) {
                    case PYTHON -> MovedPaths.fileName(requireNonNull(file).getPath()) + "." + entry;
                    case COMMAND -> MovedPaths.fileName(command.get(0));
                    case JAVA -> entry;
                };
        String arguments = language == Language.COMMAND ? command.toString() : "";
        return StoredNames.slug(name) + "#"
                + StoredNames.hash(name, arguments, options).substring(0, 8);
    }

    @Override
    public String toString() {
        return id();
    }
}
