package dev.weir.benchmarks;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.Lists;
import com.google.common.math.Stats;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Measures Python filters inside Weir, from a folder to a tier, beside the same function in a bare loop. */
@Command(name = "filter", description = "Runs a Python filter in Weir, beside the same function in a bare loop.")
final class FilterSpeed extends Benchmark {
    private static final Duration WEIRS_TURN = Duration.ofSeconds(12);
    private static final Duration PEERS_TURN = Duration.ofSeconds(4);

    @Parameters(paramLabel = "FOOTAGE", description = "sample or 1080p. Default: both.")
    private List<String> kinds = List.of("sample", "1080p");

    @Option(
            names = "--seconds",
            description = "About how long the peer would take for the frames that Weir gets. Default: 120.")
    private int seconds = 120;

    @Option(
            names = "--python",
            paramLabel = "FILE:FUNCTION",
            description =
                    "A filter that gives a row for each frame. Default: the example's blur, and one that runs YOLOX.")
    private List<Path> functions = List.of(
            Programs.CHECKOUT.resolve("examples/filters/quality.py:blur"),
            Programs.CHECKOUT.resolve("benchmarks/model_filter.py:yolox"));

    @Override
    void measure(Path work) throws Exception {
        for (String kind : kinds) {
            BenchmarkFootage reel = BenchmarkFootage.make(kind, work);
            for (Path function : functions) {
                compare(function.toAbsolutePath(), kind, reel, work.resolve(kind));
            }
        }
    }

    private void compare(Path function, String kind, BenchmarkFootage reel, Path folder) throws Exception {
        BenchmarkSite trial = BenchmarkSite.of(folder, """
                collections:
                  - name: gate
                    source: {folder: ./input}
                    camera: {timezone: UTC}
                    filters: [{id: own, python: "%s", interpreter: "%s"}]
                    routes: [{priority: 1, tier: hot}]
                """.formatted(function, Programs.PEERS.resolve("python")));
        List<Double> rates = Lists.newArrayList(peerRate(function, reel));
        int total = reel.play(
                Math.max(1, (int) (seconds * rates.get(0) / reel.frames().size())), trial.input());
        TimeSlicer turns = new TimeSlicer(WEIRS_TURN, () -> rates.add(peerRate(function, reel)));
        MeasuredRun run = MeasuredRun.of(trial.once(), turns::takeIfDue);

        checkState(trial.number("count(*) FROM own_rows") == total, "not all frames were scored");
        Stats peer = Stats.of(rates);
        double steady = FrameArrivals.of(trial, total).steadyRate(turns);
        long start = run.startedAt().toEpochMilli();
        double whole = total
                * 1000.0
                / turns.runningMillis(start, start + run.elapsed().toMillis());
        print(kind, "%,d frames through %s", total, function.getFileName());
        print(
                "  bare loop",
                "%.1f frames/s (%.1f to %.1f in %d turns)",
                peer.mean(),
                peer.min(),
                peer.max(),
                peer.count());
        print("  Weir, steady", "%.1f frames/s, %.2f of the loop", steady, steady / peer.mean());
        print("  Weir, start to exit", "%.1f frames/s, %.2f of the loop", whole, whole / peer.mean());
        trial.delete();
    }

    private static double peerRate(Path function, BenchmarkFootage reel) throws IOException {
        Path script = Programs.CHECKOUT.resolve("benchmarks/bare_filter.py");
        return Double.parseDouble(Programs.peer(
                "python",
                script,
                function,
                reel.folder(),
                PEERS_TURN.toSeconds(),
                Runtime.getRuntime().availableProcessors()));
    }
}
