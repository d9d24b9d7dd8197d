package dev.weir.filters.run;

import com.google.common.base.Ticker;
import dev.weir.filters.worker.FilterFailure;
import dev.weir.model.units.Durations;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Keeps a filter that hangs on every chunk of a camera from holding all other work up, by giving it a rest. */
final class TimeoutBreaker {
    private static final int TIMEOUTS_IN_A_ROW = 3;

    /** It then rests for so many times as long as its last try took. */
    private static final int REST = 10;

    private record Streak(int timeouts, long restsUntil) {}

    private final Ticker ticker;
    private final Map<String, Streak> streaks = new HashMap<>();
    private long begunAt;

    TimeoutBreaker(Ticker ticker) {
        this.ticker = ticker;
    }

    /** Throws while the filter rests for this camera. */
    void begin(String camera) throws FilterFailure {
        begunAt = ticker.read();
        Streak streak = streaks.get(camera);
        if (streak != null && streak.timeouts() >= TIMEOUTS_IN_A_ROW && begunAt - streak.restsUntil() < 0) {
            throw new FilterFailure("it was not run, since it has timed out on " + streak.timeouts()
                    + " granules in a row. It is tried again in "
                    + Durations.format(
                            Duration.ofSeconds(1 + TimeUnit.NANOSECONDS.toSeconds(streak.restsUntil() - begunAt))));
        }
    }

    void end(String camera, boolean timedOut) {
        Streak before = streaks.remove(camera);
        if (timedOut) {
            long now = ticker.read();
            streaks.put(camera, new Streak(before == null ? 1 : before.timeouts() + 1, now + REST * (now - begunAt)));
        }
    }
}
