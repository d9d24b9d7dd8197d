package dev.weir.model.alarm;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.weir.testing.Samples;
import java.util.List;
import org.junit.jupiter.api.Test;

class FilterHealthTest {
    private FilterHealth health = new FilterHealth(Samples.GATE, "blur", List.of());

    @Test
    void theThirdFailureRaisesTheAlarmAndRedrivesClearIt() {
        ConditionResult good = after("a", false);
        after("b", true);
        assertThat(after("c", true)).isEqualTo(ConditionResult.unknown(health.key()));
        assertThat(after("d", true).toString()).contains("failed on 3 of its last 4 granules");

        after("b", false);
        assertThat(after("c", false)).isEqualTo(ConditionResult.unknown(health.key()));
        assertThat(after("d", false)).isEqualTo(good);
    }

    @Test
    void aFailureIsForgottenAfterTwentyGranules() {
        ConditionResult good = after("first", false);
        after("bad", true);
        for (int i = 1; i < 20; i++) {
            assertThat(after("g" + i, false)).isNotEqualTo(good);
        }
        assertThat(after("last", false)).isEqualTo(good);
    }

    @CanIgnoreReturnValue
    private ConditionResult after(String granule, boolean failed) {
        health = health.with(new FilterHealth.Run(granule, failed));
        return health.finding();
    }
}
