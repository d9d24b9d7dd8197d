package dev.weir.filters.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Ticker;
import dev.weir.filters.worker.FilterFailure;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class TimeoutBreakerTest {
    private final AtomicLong nanos = new AtomicLong();
    private final TimeoutBreaker breaker = new TimeoutBreaker(new Ticker() {
        @Override
        public long read() {
            return nanos.get();
        }
    });

    @Test
    void threeTimeoutsInARowRestOneCameraForTenTimesAsLong() throws FilterFailure {
        for (boolean timesOut : List.of(true, true, false, true, true, true)) {
            breaker.begin("north");
            pass(60);
            breaker.end("north", timesOut);
        }

        breaker.begin("south");
        pass(599);
        assertThatThrownBy(() -> breaker.begin("north")).hasMessageContaining("timed out on 3 granules in a row");
        pass(1);
        breaker.begin("north");
    }

    @Test
    void aFilterThatHangsOnManyCamerasTakesAboutATenthOfTheTime() {
        int tries = 0;
        for (int chunk = 0; chunk < 66_000; chunk++, pass(1)) {
            try {
                breaker.begin("camera " + chunk % 50);
            } catch (FilterFailure resting) {
                continue;
            }
            pass(60);
            breaker.end("camera " + chunk % 50, true);
            tries++;
        }
        assertThat(tries).isBetween(100, 120);
    }

    private void pass(int seconds) {
        nanos.addAndGet(TimeUnit.SECONDS.toNanos(seconds));
    }
}
