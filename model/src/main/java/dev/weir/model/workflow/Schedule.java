package dev.weir.model.workflow;

import java.io.Serializable;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** When executions of a roll-off begin. */
public sealed interface Schedule extends Serializable {
    /** As granules come due. */
    record Continuous() implements Schedule {}

    /** Only on request. */
    record OneTime() implements Schedule {}

    /** At most once in this time. */
    record Rate(Duration every) implements Schedule {}

    /**
     * At the times of a cron expression, in UTC.
     *
     * @param expression AWS's six fields, in which Sunday is 1, or the classic five, in which it is 0 or 7
     */
    record Cron(String expression) implements Schedule {
        /** Throws IllegalArgumentException with a message for the user. */
        public Cron {
            CronTimes.of(expression);
        }

        /** The last of its times that is not after {@code now}. */
        public Optional<Instant> latest(Instant now) {
            return CronTimes.of(expression).latest(now);
        }

        /** The first of its times after {@code now}. */
        public Optional<Instant> next(Instant now) {
            return CronTimes.of(expression).next(now);
        }
    }
}
