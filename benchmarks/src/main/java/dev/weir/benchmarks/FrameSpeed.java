package dev.weir.benchmarks;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import com.google.common.io.Resources;
import com.google.common.math.Stats;
import dev.weir.model.units.Sizes;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Measures frames a second from a folder to a tier, beside a Python script that only detects and a {@link BareLoop}. */
@Command(name = "speed", description = "Runs footage from a folder to a tier, beside a Python script and a bare loop.")
final class FrameSpeed extends Benchmark {
    private static final Duration WEIRS_TURN = Duration.ofSeconds(12);
    private static final Duration EACH_PEER = Duration.ofSeconds(3);

    @Parameters(paramLabel = "FOOTAGE", description = "sample, 1080p or still. Default: all.")
    private List<String> kinds = List.of("sample", "1080p", "still");

    @Option(
            names = "--frames",
            description = "About how many are inferred; of still, three times as many are read. Default: 10000.")
    private int frames = 10_000;

    private record Rates(double peer, double limit) {}

    @Override
    void measure(Path work) throws Exception {
        Path model = work.resolve("model.onnx");
        Files.write(model, Resources.toByteArray(Resources.getResource("dev/weir/defaultmodel/nanodet-g.onnx")));
        for (String kind : kinds) {
            boolean still = kind.equals("still");
            BenchmarkFootage reel = BenchmarkFootage.make(kind, work);
            BenchmarkSite trial = BenchmarkSite.ofCameras(work.resolve(kind), still, "");
            int total = reel.play(
                    Math.max(1, (still ? 3 : 1) * frames / reel.frames().size()), trial.input());

            List<Rates> others = new ArrayList<>(List.of(rates(reel, model)));
            TimeSlicer turns = new TimeSlicer(WEIRS_TURN, () -> others.add(rates(reel, model)));
            MeasuredRun run = MeasuredRun.of(trial.once(), turns::takeIfDue);

            FrameArrivals arrivals = FrameArrivals.of(trial, total);
            Stats peers = Stats.of(Lists.transform(others, Rates::peer));
            Stats limits = Stats.of(Lists.transform(others, Rates::limit));
            double peer = peers.mean();
            double limit = limits.mean();
            double steady = arrivals.steadyRate(turns);
            long start = run.startedAt().toEpochMilli();
            double whole = total
                    * 1000.0
                    / turns.runningMillis(start, start + run.elapsed().toMillis());
            print(kind, "%,d frames, %,d inferred", total, arrivals.inferred());
            print("  peer", "%.1f frames/s (%.1f to %.1f in %d turns)", peer, peers.min(), peers.max(), peers.count());
            print("  limit", "%.1f frames/s (%.1f to %.1f)", limit, limits.min(), limits.max());
            print(
                    "  Weir, steady",
                    "%.1f frames/s, %.2f of the peer, %.2f of the limit",
                    steady,
                    steady / peer,
                    steady / limit);
            print(
                    "  Weir, start to exit",
                    "%.1f frames/s, %.2f of the peer, %.2f of the limit",
                    whole,
                    whole / peer,
                    whole / limit);
            print("  peak resident memory", "%s", Sizes.format(run.peakBytes()));
            trial.delete();
        }
    }

    private static Rates rates(BenchmarkFootage reel, Path model) throws Exception {
        int cores = Runtime.getRuntime().availableProcessors();
        Path script = Programs.CHECKOUT.resolve("benchmarks/peer.py");
        List<String> printed = Splitter.on(' ')
                .splitToList(Programs.peer("python", script, model, reel.folder(), EACH_PEER.toSeconds(), cores));
        checkState(Double.parseDouble(printed.get(1)) > 0, "the peer has found nobody");
        return new Rates(Double.parseDouble(printed.get(0)), BareLoop.framesPerSecond(reel.frames(), cores, EACH_PEER));
    }
}
