package dev.weir.filters.worker;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * The processes that one worker has started. They outlive a worker that crashes, and may keep its pipes open, so on Linux
 * they are also told by a variable that they inherit.
 */
final class WorkerChildren {
    private static final String VARIABLE = "WEIR_WORKER";

    private final String mark = UUID.randomUUID().toString();
    private volatile List<ProcessHandle> known = List.of();

    /** Marks the worker that this builder is to start. */
    WorkerChildren(ProcessBuilder builder) {
        builder.environment().put(VARIABLE, mark);
    }

    /** As of the last {@link #search}. */
    List<ProcessHandle> known() {
        return known;
    }

    /** This reads about every process of the machine. */
    void search(Process worker) {
        if (worker.isAlive()) {
            known = worker.descendants().toList();
        }
    }

    void kill() {
        Stream.concat(known.stream(), ProcessHandle.allProcesses().filter(this::isMarked))
                .forEach(ProcessHandle::destroyForcibly);
    }

    private boolean isMarked(ProcessHandle process) {
        try {
            return Files.readString(Path.of("/proc/" + process.pid() + "/environ"), ISO_8859_1)
                    .contains(VARIABLE + "=" + mark);
        } catch (IOException notOurs) {
            return false;
        }
    }
}
