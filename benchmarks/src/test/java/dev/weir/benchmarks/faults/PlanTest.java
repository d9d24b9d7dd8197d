package dev.weir.benchmarks.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class PlanTest {
    @Test
    void hasAsManyFaultsAsAskedAndEachKind() {
        for (int faults = Fault.values().length; faults <= 200; faults++) {
            assertThat(Plan.of(faults, faults).stream().flatMap(List::stream).map(Plan.Strike::fault))
                    .hasSize(faults)
                    .contains(Fault.values());
        }
    }

    @Test
    void fiveHundredFaultsHaveEachFormOfEachMistake() {
        for (int seed = 0; seed < 100; seed++) {
            List<Fault> faults = Plan.of(seed, 500).stream()
                    .flatMap(List::stream)
                    .map(Plan.Strike::fault)
                    .toList();

            assertThat(Collections.frequency(faults, Fault.RESTORED_HOME)).isGreaterThanOrEqualTo(3);
            assertThat(Collections.frequency(faults, Fault.LOST_CATALOG)).isGreaterThanOrEqualTo(2);
            assertThat(Collections.frequency(faults, Fault.CLOCK_JUMP)).isGreaterThanOrEqualTo(2);
        }
    }

    @Test
    void theSeedAloneDecides() {
        assertThat(Plan.of(7, 200)).isEqualTo(Plan.of(7, 200)).isNotEqualTo(Plan.of(8, 200));
    }
}
