package dev.weir.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Stopwatch;
import com.google.common.collect.Lists;
import com.google.common.collect.ObjectArrays;
import com.google.common.io.Resources;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.weir.app.cli.Weir;
import dev.weir.services.home.Home;
import dev.weir.services.output.Json;
import dev.weir.testing.Prerequisites;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TimeZone;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.logging.log4j.core.config.Configurator;

/**
 * A home and a camera folder, with the weir program to work on them as a user does. Commands run in the test's JVM, unless
 * the test needs a kill, a signal or another environment: a new JVM costs about ten seconds. Closing a site in which a job
 * has run holds its catalog to {@link Audit}.
 */
public final class Site implements AutoCloseable {
    /** How long a test waits before it takes a command to hang. It is no measure of speed, and allows for a crowded machine. */
    public static final Duration PATIENCE = Duration.ofMinutes(10);

    /** How a command ended. */
    public record Result(int exit, String out, String err) {
        public JsonNode json() throws IOException {
            assertThat(exit).as(err).isZero();
            return Json.MAPPER.readTree(out);
        }
    }

    /** A command that is under way. */
    public abstract static class Started {
        private final Future<Integer> exit;

        private Started(Future<Integer> exit) {
            this.exit = exit;
        }

        public abstract String out() throws IOException;

        public abstract String err() throws IOException;

        public boolean isRunning() {
            return !exit.isDone();
        }

        public Result finish() throws IOException, InterruptedException {
            try {
                return new Result(exit.get(PATIENCE.toSeconds(), TimeUnit.SECONDS), out(), err());
            } catch (ExecutionException | TimeoutException e) {
                throw new AssertionError("weir did not end; it said:\n" + err(), e);
            }
        }

        /** Waits for something that the running command brings about. */
        public void until(Callable<Boolean> condition) {
            await().atMost(PATIENCE)
                    .pollInterval(Duration.ofMillis(5))
                    .pollInSameThread()
                    .dontCatchUncaughtExceptions()
                    .ignoreExceptions()
                    .failFast(() -> assertThat(isRunning())
                            .as("weir runs; it said:\n" + err())
                            .isTrue())
                    .until(() -> restedUnless(condition));
        }

        /** A query takes as much of the machine as the job that it waits for, so a slow look is followed by a long rest. */
        private static boolean restedUnless(Callable<Boolean> condition) throws Exception {
            Stopwatch look = Stopwatch.createStarted();
            if (condition.call()) {
                return true;
            }
            Thread.sleep(Math.min(2500, 6 * look.elapsed().toMillis()));
            return false;
        }
    }

    /** A command on a thread of this JVM. */
    public static final class InProcess extends Started {
        private final InProcessHost host;
        private final StringWriter out;
        private final StringWriter err;

        private InProcess(Future<Integer> exit, InProcessHost host, StringWriter out, StringWriter err) {
            super(exit);
            this.host = host;
            this.out = out;
            this.err = err;
        }

        @Override
        public String out() {
            return out.toString();
        }

        @Override
        public String err() {
            return err.toString();
        }

        /** Moves on the clock by which a run judges its progress. */
        public void skip(Duration time) {
            host.skip(time);
        }

        /** Stops it as Ctrl-C would. */
        @CanIgnoreReturnValue
        public Result stop() throws IOException, InterruptedException {
            host.stopSignal().countDown();
            return finish();
        }
    }

    /** A command in a process of its own. */
    public static final class Running extends Started {
        private final Process process;
        private final Path outFile;
        private final Path errFile;

        private Running(Process process, Path outFile, Path errFile) {
            super(process.onExit().thenApply(Process::exitValue));
            this.process = process;
            this.outFile = outFile;
            this.errFile = errFile;
        }

        public Process process() {
            return process;
        }

        @Override
        public String out() throws IOException {
            return Files.readString(outFile);
        }

        @Override
        public String err() throws IOException {
            return Files.readString(errFile);
        }

        public void killDashNine() throws InterruptedException {
            process.destroyForcibly().waitFor();
        }

        public Result ctrlC() throws IOException, InterruptedException {
            new ProcessBuilder("sh", "-c", "kill -INT " + process.pid()).start().waitFor();
            return finish();
        }
    }

    static {
        // A job in this JVM then reads times as one in a process of its own does.
        TimeZone.setDefault(TimeZone.getTimeZone("UTC"));
    }

    public final Path root;
    public final Path home;
    public final Path cameras;

    private final List<Process> processes = new ArrayList<>();
    private final List<InProcess> threads = new ArrayList<>();
    private boolean logs;
    private boolean ranJob;
    private boolean auditEnded;

    public Site(Path root) throws IOException {
        this.root = root;
        this.home = root.resolve("weir hôme");
        this.cameras = Files.createDirectories(root.resolve("cameras"));
    }

    /** Writes a workflow for the camera folder, after the top-level keys in {@code head}. */
    public String workflow(String head, String cameraKeys) throws IOException {
        String text = head + "\ncollections:\n  - name: gate\n    source: {folder: ./cameras, settle: 2s}\n"
                + "    camera: {timezone: UTC, " + cameraKeys + "}\n";
        return Files.writeString(root.resolve("weir.yaml"), text).toString();
    }

    /** Starts the built program in a process of its own, with no locale and TZ=UTC, as a service would. */
    public Running start(String... args) throws IOException {
        return start(Map.of(), args);
    }

    /** The same, with further variables in its environment. */
    public Running start(Map<String, String> variables, String... args) throws IOException {
        noteJob(args);
        // A shell starts its background jobs deaf to Ctrl-C, and their children inherit that.
        List<String> command = new ArrayList<>(List.of("perl", "-e", "$SIG{INT} = 'DEFAULT'; exec @ARGV"));
        command.add(Prerequisites.checkout().resolve("app/src/main/bin/weir").toString());
        command.addAll(List.of(args));
        Path out = Files.createTempFile(root, "weir", ".out");
        Path err = Files.createTempFile(root, "weir", ".err");
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(root.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile());
        Map<String, String> environment = builder.environment();
        environment.keySet().removeAll(Set.of("LC_ALL", "LC_CTYPE", "LANG"));
        environment.putAll(variables);
        environment.put("TZ", "UTC");
        environment.put("WEIR_HOME", home.toString());
        environment.put(
                "WEIR_JAR",
                Prerequisites.checkout().resolve("app/target/weir.jar").toString());
        // A killed JVM leaves its unpacked native libraries behind.
        String temp = "-Djava.io.tmpdir=" + Files.createDirectories(root.resolve("tmp"));
        // No run here is long enough for the optimising compiler to repay its time.
        environment.put("WEIR_JAVA_OPTS", temp + " -XX:TieredStopAtLevel=1 -XX:+UseTransparentHugePages");
        Process process = builder.start();
        processes.add(process);
        return new Running(process, out, err);
    }

    /** Starts a command on a thread of this JVM. */
    public InProcess startInProcess(String... args) {
        noteJob(args);
        InProcessHost host = new InProcessHost(logs);
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        FutureTask<Integer> exit = new FutureTask<>(() -> execute(host, out, err, args));
        new Thread(exit, "weir " + args[0]).start();
        InProcess command = new InProcess(exit, host, out, err);
        threads.add(command);
        return command;
    }

    /** Runs the job in this JVM until its work is done, and returns the summary. */
    public JsonNode runOnce(Object target) throws IOException, InterruptedException {
        return startInProcess("run", target.toString(), "--once", "--json")
                .finish()
                .json();
    }

    /** Runs a command that ends by itself, on the caller's thread. */
    public Result weir(String... args) {
        noteJob(args);
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int exit = execute(new InProcessHost(logs), out, err, args);
        return new Result(exit, out.toString(), err.toString());
    }

    /**
     * Makes the commands in this JVM write their log, which they otherwise do not. A JVM has one log, so a test that calls
     * this must not run beside another.
     */
    public void keepLog() {
        logs = true;
    }

    /** Audits the home now and not at the end, for a test that goes on to spoil the catalog's history for this reason. */
    public void endAuditEarly(String reason) throws IOException {
        assertThat(reason).isNotBlank();
        audit();
        auditEnded = true;
    }

    public List<JsonNode> sql(String query) throws IOException {
        return Lists.newArrayList(weir("sql", query, "--format=json").json());
    }

    /** The first column of a query, as text. */
    public List<String> column(String query) throws IOException {
        return sql(query).stream().map(row -> row.elements().next().asText()).toList();
    }

    public long count(String rows) throws IOException {
        return Long.parseLong(column("SELECT count(*) FROM " + rows).get(0));
    }

    /** Ends the commands that still run, and then audits the home if a job has run in it. */
    @Override
    public void close() throws InterruptedException {
        try {
            for (Process process : processes) {
                process.destroyForcibly().waitFor();
            }
            for (InProcess command : threads) {
                command.stop();
            }
            if (logs) {
                Configurator.reconfigure(
                        URI.create(Resources.getResource("log4j2.properties").toString()));
            }
            audit();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private int execute(InProcessHost host, StringWriter out, StringWriter err, String... args) {
        return Weir.execute(
                host, new PrintWriter(out), new PrintWriter(err), ObjectArrays.concat(args, "--home=" + home));
    }

    private void noteJob(String... args) {
        if (args.length > 0 && Set.of("run", "demo").contains(args[0])) {
            ranJob = true;
        }
    }

    private void audit() throws IOException {
        if (ranJob && !auditEnded) {
            Audit.catalogCameFirst(new Home(home));
        }
    }
}
