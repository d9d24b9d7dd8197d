package dev.weir.benchmarks;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import dev.weir.app.home.Deployment;
import dev.weir.app.home.Home;
import dev.weir.app.sql.CatalogSql;
import dev.weir.catalog.WeirCatalog;
import dev.weir.catalog.table.WeirTable;
import dev.weir.job.workflow.WorkflowText;
import dev.weir.model.units.Sizes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.util.SnapshotUtil;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Frames a second from a folder to a tier, beside bare inference at the same input size. */
@Command(name = "frames", description = "Runs camera frames from a folder to a tier.")
final class FolderToTier extends Benchmark {
    private static final Instant FIRST_FRAME = Instant.parse("2026-05-01T00:00:00Z");
    private static final DateTimeFormatter NAME =
            DateTimeFormatter.ofPattern("uuuuMMdd_HHmmss_SSS", Locale.ROOT).withZone(ZoneOffset.UTC);
    private static final Duration BARE = Duration.ofSeconds(15);

    @Parameters(paramLabel = "FOLDER", description = "JPEG frames of one size, in a folder for each camera.")
    private Path sample = Path.of("");

    @Option(names = "--loops", description = "How often the footage repeats, at two frames a second. Default: 20.")
    private int loops = 20;

    /** When a granule's frames reached their tier. */
    record Arrival(long millis, long frames) {}

    @Override
    void measure(Path work) throws Exception {
        List<Path> frames;
        try (Stream<Path> files = Files.walk(sample)) {
            frames = files.filter(file -> file.toString().endsWith(".jpg"))
                    .sorted()
                    .toList();
        }
        checkArgument(!frames.isEmpty(), "%s holds no .jpg file", sample);
        Path input = loop(frames, work.resolve("input"));
        Home home = new Home(work.resolve("home"));
        int cores = Runtime.getRuntime().availableProcessors();
        byte[] frame = Files.readAllBytes(frames.get(0));

        double before = BareInference.framesPerSecond(frame, cores, BARE);
        MeasuredRun run = MeasuredRun.of(weir(home, "run", input, "--once"));
        double after = BareInference.framesPerSecond(frame, cores, BARE);

        try (WeirCatalog catalog =
                        Deployment.of(home, WorkflowText.forFolder(input)).openCatalog();
                CatalogSql sql = CatalogSql.open(catalog)) {
            List<Arrival> arrivals = sql.list(Arrival.class, """
                    SELECT epoch_ms(stored_at) AS millis, frame_count AS frames
                    FROM copies JOIN granules USING (granule_id) WHERE kind = 'primary' ORDER BY 1
                    """);
            long total = arrivals.stream().mapToLong(Arrival::frames).sum();
            checkState(total == (long) frames.size() * loops, "only %s frames were stored", total);
            Table granules = catalog.load(WeirTable.GRANULES);
            Snapshot takeover = SnapshotUtil.oldestAncestor(granules);
            checkState(takeover.parentId() == null, "the first snapshot has expired; use fewer loops");
            Snapshot first = SnapshotUtil.snapshotAfter(granules, takeover.snapshotId());
            double bare = (before + after) / 2;
            double steady = steadyRate(arrivals, total);
            double whole = total * 1000.0 / run.elapsed().toMillis();
            print("frames, cores", "%d, %d", total, cores);
            print("bare inference", "%.1f frames/s (%.1f before, %.1f after)", bare, before, after);
            print("folder to tier, steady", "%.1f frames/s, %.2f of bare", steady, steady / bare);
            print("folder to tier, whole run", "%.1f frames/s, %.2f of bare", whole, whole / bare);
            print("peak resident memory", "%s", Sizes.format(run.peakBytes()));
            print(
                    "first catalog row",
                    "%.1f s",
                    (first.timestampMillis() - run.startedAt().toEpochMilli()) / 1000.0);
        }
    }

    /** From the arrival of a quarter of the frames to that of nineteen twentieths. */
    private static double steadyRate(List<Arrival> arrivals, long total) {
        NavigableMap<Long, Long> timeByFrames = new TreeMap<>();
        long arrived = 0;
        for (Arrival arrival : arrivals) {
            arrived += arrival.frames();
            timeByFrames.put(arrived, arrival.millis());
        }
        Map.Entry<Long, Long> from = requireNonNull(timeByFrames.ceilingEntry(total / 4));
        Map.Entry<Long, Long> to = requireNonNull(timeByFrames.ceilingEntry(total * 19 / 20));
        return (to.getKey() - from.getKey()) * 1000.0 / (to.getValue() - from.getValue());
    }

    private Path loop(List<Path> frames, Path input) throws IOException {
        Map<Path, Integer> written = new HashMap<>();
        for (int i = 0; i < loops; i++) {
            for (Path frame : frames) {
                Path camera =
                        Files.createDirectories(input.resolve(sample.relativize(requireNonNull(frame.getParent()))));
                int number = written.merge(camera, 1, Integer::sum) - 1;
                Files.copy(frame, camera.resolve(NAME.format(FIRST_FRAME.plusMillis(500L * number)) + ".jpg"));
            }
        }
        return input;
    }
}
