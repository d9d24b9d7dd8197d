package dev.weir.filters.run;

import java.util.concurrent.atomic.AtomicLong;
import dev.weir.filters.worker.FilterFailure;
import java.util.List;
import org.junit.jupiter.api.Test;
import com.google.common.base.Ticker;
import java.util.concurrent.TimeUnit;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

class TimeoutBreakerTest {
    private final AtomicLong nanos = new AtomicLong();
    private final TimeoutBreaker breaker = new TimeoutBreaker(new Ticker() {
        @Override public long read() { return nanos.get(); }
    });

    @Test void threeTimeoutsInARowRestOneCameraForTenTimesAsLong() throws FilterFailure {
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

    private void pass(int seconds) { nanos.addAndGet(TimeUnit.SECONDS.toNanos(seconds)); }
}
