package dev.weir.app.run;

import dev.weir.model.store.BlobStore;
import java.util.concurrent.CountDownLatch;
import dev.weir.app.home.Deployment;
import java.time.Duration;
import java.nio.file.Files;
import dev.weir.app.home.Home;
import dev.weir.job.JobParts;
import com.google.common.io.MoreFiles;
import org.jspecify.annotations.Nullable;
import java.util.Optional;
import java.io.PrintWriter;
import com.google.common.io.RecursiveDeleteOption;
import java.net.URI;
import dev.weir.catalog.WeirCatalog;

/** One run of a workflow in a home, from its checks to its summary. */
public final class EmbeddedRun {
    /**
     * How to run.
     *
     * @param uiPorts a port, or a range of which the first free one is taken
     */
    public record Options(boolean once, int cores, String uiPorts, boolean terminal) {}

    /** What a run did, and why it failed if it did. */
    public record Result(RunSummary summary, @Nullable String failure) {}

    private final Deployment deployment;
    private final Options options;
    private final PrintWriter err;

    public EmbeddedRun(Deployment deployment, Options options, PrintWriter err) {
        this.deployment = deployment;
        this.options = options;
        this.err = err;
    }

    /** Runs until {@code stop} opens or, with {@code once}, until the work is done. The caller holds the home's lock. */
    public Result run(JobParts parts, CountDownLatch stop) throws Exception {
        long start = System.nanoTime();
        Home home = deployment.home();
        if (Files.exists(home.scratch())) {
            MoreFiles.deleteDirectoryContents(home.scratch(), RecursiveDeleteOption.ALLOW_INSECURE);
        }
        Files.createDirectories(home.scratch());
        try (WeirCatalog catalog = WeirCatalog.open(parts.catalog());
                BlobStore spool = parts.stores().spool()) {
            catalog.createTables();
            catalog.checkNotMoved();
            spool.roomBytes();
        }

        JobReadings readings = new JobReadings();
        ProgressLine progress = new ProgressLine(err, options.terminal(), readings);
        EmbeddedFlink flink = new EmbeddedFlink(home, options.cores(), options.uiPorts(), readings);
        try {
            URI ui = flink.start();
            progress.say("Flink UI: " + ui);
            progress.say("Log: " + home.log());
            Optional<String> failure = new Supervisor(home, parts, flink, readings, progress).supervise(ui, stop);
            RunSummary summary = RunSummary.of(readings, Duration.ofNanos(System.nanoTime() - start));
            flink.cancel();
            return new Result(summary, failure.orElse(null));
        } finally {
            progress.clear();
            flink.stop();
        }
    }
}
