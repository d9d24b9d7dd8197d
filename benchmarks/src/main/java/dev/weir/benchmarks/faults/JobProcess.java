package dev.weir.benchmarks.faults;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.ObjectArrays;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.weir.benchmarks.LocalStack;
import dev.weir.benchmarks.Programs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs {@code weir run} for the fault harness, and starts it again whenever it ends, as a service manager would. */
final class JobProcess implements AutoCloseable {
    static final String SITE = "first";

    private final Path work;
    private final long seed;
    private final JobDisk disk;
    private final HarnessServers servers;
    private final InputFolder input;
    private @Nullable Process process;
    private @Nullable Path watched;
    private Map<String, String> extraEnvironment = Map.of();
    private Instant startedAt = Instant.MAX;
    private int starts;
    private int ownExits;
    private boolean closed;

    JobProcess(Path work, long seed, JobDisk disk, HarnessServers servers, InputFolder input) throws IOException {
        this.work = work;
        this.seed = seed;
        this.disk = disk;
        this.servers = servers;
        this.input = input;
        Files.copy(Programs.CHECKOUT.resolve("benchmarks/faults/workflow.yaml"), workflow());
        Files.copy(Programs.CHECKOUT.resolve("benchmarks/faults/flaky.py"), work.resolve("flaky.py"));
        Files.createDirectories(work.resolve("logs"));
    }

    /** Takes in what is there and leaves a checkpoint. It rolls nothing off, so that holds can come first. */
    void runOnce() throws IOException {
        ProcessBuilder once = weir(work.resolve("tmp/job"), "run", workflow().toString(), "--once");
        once.environment().put("FAULTS_ROLLOFF", "DISABLED");
        Programs.require(once);
    }

    /** Runs another command on the job's home and workflow. */
    Programs.Result command(String... arguments) throws IOException {
        return run(Map.of(), ObjectArrays.concat(arguments, "--config=" + workflow()));
    }

    /** Runs {@code weir} to its end, with these variables in place of the job's. */
    Programs.Result run(Map<String, String> environment, String... arguments) throws IOException {
        ProcessBuilder command =
                weir(work.resolve("tmp/thread-" + Thread.currentThread().getId()), arguments);
        command.environment().putAll(environment);
        return Programs.run(command);
    }

    void start() throws IOException {
        startWith(Map.of());
    }

    /** The further variables also apply if the process ends by itself and is started again. */
    synchronized void startWith(Map<String, String> environment) throws IOException {
        checkState(!closed, "the harness is ending");
        starts++;
        startedAt = Instant.now();
        extraEnvironment = environment;
        watched = input.path();
        ProcessBuilder run = weir(work.resolve("tmp/job"), "run", workflow().toString());
        run.environment().putAll(environment);
        process = run.redirectErrorStream(true).redirectOutput(log().toFile()).start();
    }

    synchronized void startIfEnded() throws IOException {
        if (!handle().isAlive()) {
            ownExits++;
            startWith(extraEnvironment);
        }
    }

    synchronized boolean watchesAnOldFolder() {
        return !input.path().equals(watched);
    }

    /** With SIGTERM, as a service manager does. */
    void stop() throws InterruptedException, JobProgressWaiter.StuckException {
        Process running = requireNonNull(process);
        running.destroy();
        if (!running.waitFor(JobProgressWaiter.PATIENCE.toSeconds(), TimeUnit.SECONDS) || running.exitValue() != 0) {
            throw new JobProgressWaiter.StuckException("The job did not stop cleanly; see " + log());
        }
    }

    void kill() throws InterruptedException {
        requireNonNull(process).destroyForcibly().waitFor();
    }

    ProcessHandle handle() {
        return requireNonNull(process).toHandle();
    }

    Instant startedAt() {
        return startedAt;
    }

    int restarts() {
        return starts - 1;
    }

    int ownExits() {
        return ownExits;
    }

    boolean hasCheckpoint() throws IOException {
        try (Stream<Path> found = Files.find(checkpoints(), 3, (path, attributes) -> path.endsWith("_metadata"))) {
            return found.findAny().isPresent();
        } catch (NoSuchFileException | UncheckedIOException changing) {
            return false;
        }
    }

    void deleteCheckpoints() throws IOException {
        MoreFiles.deleteRecursively(checkpoints(), RecursiveDeleteOption.ALLOW_INSECURE);
    }

    @Override
    public synchronized void close() throws InterruptedException {
        closed = true;
        if (process != null) {
            kill();
        }
    }

    /** All that the latest process has printed. */
    String output() throws IOException {
        return Files.readString(log());
    }

    private Path log() {
        return work.resolve("logs/run-" + starts + ".log");
    }

    private Path workflow() {
        return work.resolve("workflow.yaml");
    }

    Path home() {
        return work.resolve("disk/home");
    }

    private Path checkpoints() {
        return disk.reach(home().resolve("checkpoints"));
    }

    private ProcessBuilder weir(Path temporary, String... arguments) throws IOException {
        // A killed JVM leaves its unpacked native libraries behind.
        MoreFiles.deleteDirectoryContents(Files.createDirectories(temporary), RecursiveDeleteOption.ALLOW_INSECURE);
        ProcessBuilder weir = disk.command(
                Lists.asList(Programs.CHECKOUT.resolve("app/src/main/bin/weir").toString(), arguments));
        Map<String, String> variables = weir.environment();
        variables.put(
                "WEIR_JAR", Programs.CHECKOUT.resolve("app/target/weir.jar").toString());
        variables.put("WEIR_HOME", home().toString());
        // No process lives long enough for the optimising compiler to repay its time.
        variables.put("WEIR_JAVA_OPTS", "-XX:TieredStopAtLevel=1 -Djava.io.tmpdir=" + temporary);
        variables.put("AWS_EC2_METADATA_DISABLED", "true");
        variables.put("FAULTS_KAFKA", servers.broker.link().address());
        variables.put("FAULTS_S3", "http://" + servers.store.link().address());
        variables.put(
                "FAULTS_POSTGRES", "jdbc:postgresql://" + servers.catalog.link().address() + "/postgres");
        variables.put("FAULTS_PASSWORD", LocalStack.PASSWORD);
        variables.put("FAULTS_ROLLOFF", "ENABLED");
        variables.put("FAULTS_SEED", String.valueOf(seed));
        variables.put("FAULTS_SITE", SITE);
        variables.put("FAULTS_INPUT", input.path().toString());
        return weir;
    }
}
