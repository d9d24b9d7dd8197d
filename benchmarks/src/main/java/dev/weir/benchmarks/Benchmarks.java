package dev.weir.benchmarks;

import dev.weir.benchmarks.faults.FaultHarness;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The entry point of {@code benchmarks/run}. */
@Command(
        name = "benchmarks/run",
        mixinStandardHelpOptions = true,
        scope = CommandLine.ScopeType.INHERIT,
        subcommands = {
            FrameSpeed.class,
            FilterSpeed.class,
            ReuseAgreement.class,
            TransferSpeed.class,
            Scaling.class,
            Soak.class,
            FaultHarness.class,
            LargeFolder.class,
            RollingArchive.class,
            PopulateLatency.class,
            LargeCatalog.class,
            RecoverySpeed.class
        })
public final class Benchmarks {
    private Benchmarks() {}

    public static void main(String[] args) {
        System.exit(new CommandLine(new Benchmarks()).execute(args));
    }
}
