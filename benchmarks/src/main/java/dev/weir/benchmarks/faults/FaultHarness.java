package dev.weir.benchmarks.faults;

import static java.util.Objects.requireNonNull;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The command {@code benchmarks/run faults}. It checks its options, and carries out one {@link FaultRun}. */
@Command(name = "faults", description = "Strikes a working job with faults, and audits what it leaves.")
public final class FaultHarness implements Callable<Integer> {
    @Spec
    private @Nullable CommandSpec command;

    @Option(names = "--faults", paramLabel = "N", description = "How many. Default: ${DEFAULT-VALUE}.")
    private int faults = 200;

    @Option(
            names = "--seed",
            paramLabel = "N",
            description = "Decides the faults, the load and the filter's failures. Default: a random one.")
    private long seed = new Random().nextInt(1_000_000);

    @Option(
            names = "--keep",
            paramLabel = "DIR",
            description =
                    "Work in this new folder, and leave it. Default: a temporary one, which stays only after a failure.")
    private @Nullable Path keep;

    @Option(
            names = "--no-mount",
            description = "Mount no tmpfs. A limit on the size of files then stands in for the full disk.")
    private boolean noMount;

    @Override
    public Integer call() throws Exception {
        if (faults < FaultKind.values().length) {
            throw usage("--faults takes at least " + FaultKind.values().length + ", one of each kind.");
        }
        if (FakeClock.library().isEmpty()) {
            throw usage("The clock jump needs libfaketime. On Debian: apt-get install libfaketime");
        }
        if (keep != null && Files.exists(keep)) {
            throw usage("--keep takes a folder that does not exist yet: " + keep);
        }
        Path work =
                (keep == null ? Files.createTempDirectory("weir-faults") : Files.createDirectories(keep)).toRealPath();
        System.err.println("Seed " + seed + ", in " + work);
        FaultRun.Report report;
        try (HarnessEnvironment rig = new HarnessEnvironment(work, seed, !noMount)) {
            report = new FaultRun(rig).run(faults);
        }
        System.out.print(report.text());
        if (report.passed() && keep == null) {
            MoreFiles.deleteRecursively(work, RecursiveDeleteOption.ALLOW_INSECURE);
        }
        return report.passed() ? 0 : 1;
    }

    private ParameterException usage(String message) {
        return new ParameterException(requireNonNull(command).commandLine(), message);
    }
}
