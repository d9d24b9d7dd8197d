package dev.weir.benchmarks;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.MultimapBuilder;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Streams;
import com.google.common.io.MoreFiles;
import com.google.common.math.Quantiles;
import com.google.common.math.Stats;
import dev.weir.catalog.WeirCatalog;
import dev.weir.catalog.commit.RowCommitter;
import dev.weir.catalog.sql.ViewPublisher;
import dev.weir.catalog.table.WeirTable;
import dev.weir.job.JobParts;
import dev.weir.job.WeirJob;
import dev.weir.model.ledger.EventType;
import dev.weir.model.ledger.LedgerEvent;
import dev.weir.services.home.Deployment;
import dev.weir.services.home.Home;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.apache.commons.lang3.function.FailableRunnable;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.iceberg.TableProperties;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * Runs the real job on a clock on which a day takes 20 seconds, with commits and maintenance as much closer together as two
 * cores allow. A granule lives for two days, its rows for two more, and its tombstone for another two.
 */
@Command(name = "soak", description = "Runs the job through 10,000 commits with steady roll-off, in compressed time.")
final class Soak extends Benchmark {
    private static final String WORKFLOW = """
            catalog_retention: 2d
            collections:
              - name: gate
                source: {folder: ./input}
                camera: {timezone: UTC}
                granule_invalidations: [{type: ingest_date, maximum_minutes_old: 2880}]
                rolloff: {wait: 0s, max_shrink_percent: 100}
              - name: RAIN
                source: {folder: ./notices}
                granules: {blobs: reference}
                granule_invalidations: [{type: ingest_date, maximum_minutes_old: 2880}]
                rolloff: {wait: 0s, max_shrink_percent: 100}
            """;
    /** A leak of a few bytes a granule hides in the sizes, but not from a search for these ids. */
    private static final List<String> FIRST_GRANULES = List.of("north_20260501T000000Z", "RAIN_L2_000000000_v01");

    private static final long SPEED = 4320;
    private static final WeirJob.Cadence CADENCE = new WeirJob.Cadence(
            Duration.ofMillis(50), Duration.ofSeconds(4), Duration.ofSeconds(10), WeirJob.Cadence.USUAL.describing());
    private static final Duration SNAPSHOTS_KEPT = Duration.ofSeconds(10);
    private static final int SAMPLES = 10;
    private static final int TRIES = 7;
    private static final double MOST_GROWTH = 1.3;

    /** The home fills and empties with each round of maintenance, so a sample is the mean of many looks. */
    private static final class DiskUse {
        final LongSummaryStatistics checkpoints = new LongSummaryStatistics();
        final LongSummaryStatistics files = new LongSummaryStatistics();
        final LongSummaryStatistics warehouse = new LongSummaryStatistics();
        private final Home home;

        DiskUse(Home home) {
            this.home = home;
        }

        void look() {
            checkpoints.accept(sizesIn(home.checkpoints()).getSum());
            files.accept(sizesIn(home.root()).getCount());
            warehouse.accept(sizesIn(home.root().resolve("warehouse")).getSum());
        }
    }

    @Option(names = "--commits", description = "Default: 10000.")
    private int commits = 10_000;

    private final ListMultimap<String, Double> figures =
            MultimapBuilder.linkedHashKeys().arrayListValues().build();
    private final FastClock clock = new FastClock(SPEED);

    @Override
    void measure(Path work) throws Exception {
        BenchmarkSite trial = BenchmarkSite.of(work, WORKFLOW);
        Path frame = Files.copy(
                Programs.CHECKOUT.resolve("../shared/data/cameras/frames/lobby/20260501_120010_000.jpg"),
                work.resolve("frame.jpg"));
        Files.createDirectories(trial.home().marker());
        Configuration settings = WeirJob.defaultSettings()
                .set(CheckpointingOptions.CHECKPOINTING_INTERVAL, Duration.ofSeconds(4))
                .set(
                        CheckpointingOptions.CHECKPOINTS_DIRECTORY,
                        "file:" + trial.home().checkpoints())
                .set(RestartStrategyOptions.RESTART_STRATEGY, "none")
                .set(RestOptions.BIND_PORT, "0");
        try (WeirCatalog catalog = WeirCatalog.open(trial.deployment().catalogSettings());
                MiniCluster cluster = new MiniCluster(new MiniClusterConfiguration.Builder()
                        .setConfiguration(settings)
                        .setCommonBindAddress("127.0.0.1")
                        .build())) {
            catalog.createTables();
            ViewPublisher.publish(catalog);
            catalog.allTables()
                    .forEach(table -> table.updateProperties()
                            .set(TableProperties.MAX_SNAPSHOT_AGE_MS, String.valueOf(SNAPSHOTS_KEPT.toMillis()))
                            .commit());
            cluster.start();
            JobID job = submit(cluster, settings, trial.deployment());
            print(
                    "commits, day",
                    "%6s %7s %9s %11s %6s %9s %7s %7s %7s",
                    "live",
                    "rows",
                    "savepoint",
                    "checkpoints",
                    "files",
                    "warehouse",
                    "heap",
                    "commit",
                    "query");
            try (SteadyInput input =
                    new SteadyInput(frame, trial.input(), work.resolve("notices"), Duration.ofMillis(100), clock)) {
                for (int sample = 1; sample <= SAMPLES; sample++) {
                    DiskUse disk = new DiskUse(trial.home());
                    do {
                        if (cluster.getJobStatus(job).get().isTerminalState()) {
                            cluster.requestJobResult(job)
                                    .get()
                                    .toJobExecutionResult(getClass().getClassLoader());
                        }
                        Thread.sleep(1000);
                        disk.look();
                    } while (commitsIn(catalog) < (long) commits * sample / SAMPLES);
                    String savepoint = cluster.triggerSavepoint(
                                    job, "file:" + work.resolve("savepoints"), false, SavepointFormatType.CANONICAL)
                            .get();
                    sample(trial, catalog, Path.of(URI.create(savepoint)), disk);
                    boolean namesTheFirst = namesAny(Path.of(URI.create(savepoint)), FIRST_GRANULES);
                    checkState(sample > 1 || namesTheFirst, "the first savepoint lacks the first granules");
                    checkState(sample < SAMPLES || !namesTheFirst, "the state still knows the first granules");
                }
                print("granules that have passed", "%,d", input.stop());
                judge();
            }
        }
    }

    private JobID submit(MiniCluster cluster, Configuration settings, Deployment deployment) throws Exception {
        JobParts usual = JobParts.of(deployment.workflow(), deployment.catalogSettings(), false);
        StreamExecutionEnvironment env = new StreamExecutionEnvironment(settings).setParallelism(1);
        WeirJob.build(
                env,
                new JobParts(
                        usual.workflow(),
                        usual.catalog(),
                        usual.stores(),
                        usual.vision(),
                        usual.webhook(),
                        clock,
                        false),
                1,
                CADENCE);
        return cluster.submitJob(env.getStreamGraph().getJobGraph()).get().getJobID();
    }

    private void sample(BenchmarkSite trial, WeirCatalog catalog, Path savepoint, DiskUse disk) throws Exception {
        String place = String.format(
                Locale.ROOT, "%,d, %d", commitsIn(catalog), clock.elapsed().toDays());
        double commit = medianMillis(() -> RowCommitter.request(
                catalog,
                List.of(LedgerEvent.ofJob(
                        EventType.COMMITS_FAILED, null, null, null, clock.instant(), clock.instant(), "a probe")),
                "local",
                clock.instant()));
        AtomicLong live = new AtomicLong();
        double query =
                medianMillis(() -> live.set((long) trial.number("count(*) FROM live_granules WHERE size_bytes > 0")));
        double rows = Stream.of(WeirTable.values())
                .mapToDouble(table -> Double.parseDouble(
                        catalog.load(table).currentSnapshot().summary().get("total-records")))
                .sum();
        // The JVM skips a collection while native code holds an array, so the tries are spread out.
        long heap = Long.MAX_VALUE;
        for (int i = 0; i < TRIES; i++) {
            Thread.sleep(200);
            heap = Math.min(heap, heapAfterCollecting());
        }
        print(
                place,
                "%6d %7.0f %6.2f MB %8.2f MB %6.0f %6.0f MB %4.0f MB %4.0f ms %4.0f ms",
                live.get(),
                noted("rows", rows),
                noted("savepoint", sizesIn(savepoint).getSum() / 1e6),
                noted("checkpoints", disk.checkpoints.getAverage() / 1e6),
                noted("files", disk.files.getAverage()),
                noted("warehouse", disk.warehouse.getAverage() / 1e6),
                noted("heap", heap / 1e6),
                noted("commit", commit),
                noted("query", query));
    }

    private static boolean namesAny(Path savepoint, List<String> ids) throws IOException {
        for (Path file : MoreFiles.listFiles(savepoint)) {
            if (ids.stream().anyMatch(Files.readString(file, StandardCharsets.ISO_8859_1)::contains)) {
                return true;
            }
        }
        return false;
    }

    private double noted(String figure, double value) {
        figures.put(figure, value);
        return value;
    }

    /** The first three tenths fill the catalog. The means of the next three and of the last three are compared. */
    private void judge() {
        Map<String, Double> growth = Maps.transformValues(
                Multimaps.asMap(figures),
                values -> Stats.meanOf(values.subList(7, 10)) / Stats.meanOf(values.subList(3, 6)));
        growth.forEach((figure, times) -> print("growth of " + figure, "%.2f times", times));
        checkState(Collections.max(growth.values()) < MOST_GROWTH, "not all has stayed level");
    }

    private static long commitsIn(WeirCatalog catalog) {
        return Stream.of(WeirTable.values())
                .map(table -> catalog.load(table).currentSnapshot())
                .mapToLong(head -> head == null ? 0 : head.sequenceNumber())
                .sum();
    }

    private static LongSummaryStatistics sizesIn(Path folder) {
        return Streams.stream(com.google.common.io.Files.fileTraverser().breadthFirst(folder.toFile()))
                .filter(File::isFile)
                .mapToLong(File::length)
                .summaryStatistics();
    }

    private static double medianMillis(FailableRunnable<Exception> work) throws Exception {
        List<Double> times = new ArrayList<>();
        while (times.size() < TRIES) {
            times.add(1000 * seconds(work));
        }
        return Quantiles.median().compute(times);
    }
}
