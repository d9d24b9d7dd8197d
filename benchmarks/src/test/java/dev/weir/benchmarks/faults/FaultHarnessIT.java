package dev.weir.benchmarks.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.benchmarks.Programs;
import dev.weir.testing.Prerequisites;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The harness in its shortest form. */
@Tag("long")
class FaultHarnessIT {
    @Test
    void eachKindOfFaultLosesNothingAndTheAuditSeesDamage(@TempDir Path work) throws Exception {
        Prerequisites.program("weed");
        Prerequisites.require(FakeClock.library().isPresent(), "libfaketime");
        try (HarnessEnvironment rig = new HarnessEnvironment(work.toRealPath(), 1, true)) {
            FaultRun.Report report = new FaultRun(rig).run(FaultKind.values().length);
            System.out.print(report.text());

            assertThat(report.passed()).as(report.text()).isTrue();
            assertThat(report.faults()).containsOnlyKeys(FaultKind.values());

            rig.job.kill();
            Programs.Result damages = rig.python("test_audit.py");
            assertThat(damages.exit()).as(damages.output()).isZero();
        }
    }
}
