package dev.weir.filters.worker;

import static java.util.Objects.requireNonNull;

import com.google.common.io.ByteSource;
import dev.weir.filters.builtin.ObjectDetector;
import dev.weir.model.workflow.FilterProgram;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * How to start one worker.
 *
 * @param payload the bytes of its {@code start} message
 */
public record WorkerLaunch(
        List<String> command, Path folder, String options, ByteSource payload, Duration timeout, long maxMemoryBytes) {
    public static WorkerLaunch of(FilterProgram program) throws IOException {
        Path folder = Path.of(program.folder());
        List<String> command = new ArrayList<>(program.command());
        if (!command.isEmpty()) {
            command.set(0, programIn(folder, command.get(0)));
        }
        if (program.language() != FilterProgram.Language.COMMAND) {
            Path file = Path.of(requireNonNull(program.file()));
            if (!Files.isRegularFile(file)) {
                throw new FilterFailure("there is no file " + file);
            }
            command.addAll(
                    program.language() == FilterProgram.Language.PYTHON
                            ? List.of(PythonPackage.worker().toString())
                            : jvm(program.maxMemoryBytes()));
            command.addAll(List.of(file.toString(), program.entry()));
        }
        return new WorkerLaunch(
                command, folder, program.options(), ByteSource.empty(), program.timeout(), program.maxMemoryBytes());
    }

    /** For the built-in detector where its model is a user's class. */
    public static WorkerLaunch of(ObjectDetector.Settings detector) throws IOException {
        ByteArrayOutputStream settings = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(settings)) {
            out.writeObject(detector);
        }
        return new WorkerLaunch(
                jvm(FilterProgram.USUAL_MEMORY),
                Path.of("").toAbsolutePath(),
                "{}",
                ByteSource.wrap(settings.toByteArray()),
                FilterProgram.USUAL_TIMEOUT,
                FilterProgram.USUAL_MEMORY);
    }

    /** The end of a message about a program that the system cannot start. */
    String remedy() {
        Path program = folder.resolve(command.get(0));
        if (!Files.isRegularFile(program)) {
            return command.get(0).contains(" ") ? "; each argument must be an item of its own in the list" : "";
        }
        if (!command.get(0).contains("/")) {
            return "; write ./" + command.get(0) + " for the one beside the workflow";
        }
        return Files.isExecutable(program)
                ? "; its first line must be #! and a program that exists, with no Windows line end"
                : "; make it executable with chmod +x";
    }

    /** Options may hold secrets. */
    @Override
    public String toString() {
        return command.get(0);
    }

    /** A bare name is looked for on the PATH. A link is not followed, since that would take Python out of its virtual environment. */
    private static String programIn(Path folder, String word) {
        return word.startsWith("~/")
                ? System.getProperty("user.home") + word.substring(1)
                : word.contains("/") ? folder.resolve(word).toString() : word;
    }

    private static List<String> jvm(long maxMemoryBytes) throws IOException {
        return List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx" + Math.max(32, (maxMemoryBytes * 3 / 4) >> 20) + "m",
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                "-XX:ErrorFile=/dev/null",
                "-XX:-CreateCoredumpOnCrash",
                "-Djava.awt.headless=true",
                "-Djava.io.tmpdir=" + System.getProperty("java.io.tmpdir"),
                "-cp",
                WorkerClassPath.get(),
                JvmWorker.class.getName());
    }
}
