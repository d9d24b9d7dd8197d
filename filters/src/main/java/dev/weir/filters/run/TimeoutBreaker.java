package dev.weir.filters.run;

import com.google.common.base.Ticker;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.weir.filters.worker.FilterFailure;
import dev.weir.model.units.Durations;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * Keeps a filter that hangs again and again from holding all other work up. After each timeout it rests, but only for
 * the cameras on which it is likely to hang. They share that rest, so that it holds however many they are.
 */
final class TimeoutBreaker {
    /** So many timeouts in a row on one camera make that suspect, and on so many cameras they make all suspect. */
    private static final int IN_A_ROW = 3;

    /** It rests for so many times as long as its last try took. */
    private static final int REST = 10;

    private final Ticker ticker;
    private final Multiset<String> streaks = HashMultiset.create();
    private final Set<String> sinceLastAnswer = new HashSet<>();
    private long begunAt;
    private long restsUntil;

    TimeoutBreaker(Ticker ticker) {
        this.ticker = ticker;
    }

    /** Throws while the filter rests for this camera. */
    void begin(String camera) throws FilterFailure {
        begunAt = ticker.read();
        if (Math.max(streaks.count(camera), sinceLastAnswer.size()) >= IN_A_ROW && begunAt - restsUntil < 0) {
            throw new FilterFailure("it was not run, since it has timed out on " + IN_A_ROW
                    + " granules in a row. It is tried again in "
                    + Durations.format(Duration.ofSeconds(1 + TimeUnit.NANOSECONDS.toSeconds(restsUntil - begunAt))));
        }
    }

    void end(String camera, boolean timedOut) {
        if (timedOut) {
            long now = ticker.read();
            restsUntil = now + REST * (now - begunAt);
            streaks.add(camera);
            sinceLastAnswer.add(camera);
        } else {
            streaks.setCount(camera, 0);
            sinceLastAnswer.clear();
        }
    }
}
