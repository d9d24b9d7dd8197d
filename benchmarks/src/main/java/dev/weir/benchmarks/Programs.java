package dev.weir.benchmarks;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;

/** Runs other programs to their end for the benchmarks and the fault harness: scripts, peers and the system's tools. */
public final class Programs {
    /** How a program ended, and all that it printed. */
    public record Result(int exit, String output) {}

    /** This class lies in a folder or a jar in {@code benchmarks/target}. */
    public static final Path CHECKOUT = Path.of(URI.create(Programs.class
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toString()))
            .resolve("../../..")
            .normalize();

    public static final Path TOOLS = CHECKOUT.resolve(".cache/tools");

    static final Path PEERS = CHECKOUT.resolve(".cache/peers/bin");

    private Programs() {}

    public static Result run(ProcessBuilder program) throws IOException {
        return finish(program.redirectErrorStream(true).start());
    }

    public static void require(ProcessBuilder program) throws IOException {
        Result result = run(program);
        if (result.exit() != 0) {
            throw new IOException(
                    String.join(" ", program.command()) + " ended with " + result.exit() + ":\n" + result.output());
        }
    }

    /** Returns what a program prints to its standard output. Its errors go to this process's. */
    @CanIgnoreReturnValue
    static String output(List<?> command) throws IOException {
        ProcessBuilder program = new ProcessBuilder(Lists.transform(command, String::valueOf));
        program.environment().put("ORT_DISABLE_TELEMETRY", "1");
        Result result =
                finish(program.redirectError(ProcessBuilder.Redirect.INHERIT).start());
        checkState(result.exit() == 0, "%s ended with %s", command.get(0), result.exit());
        return result.output();
    }

    /** Runs one of the programs that {@code benchmarks/run} installs to compare Weir with. */
    @CanIgnoreReturnValue
    static String peer(String program, Object... args) throws IOException {
        return output(Lists.asList(PEERS.resolve(program), args)).strip();
    }

    private static Result finish(Process process) throws IOException {
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        return new Result(process.onExit().join().exitValue(), output);
    }
}
