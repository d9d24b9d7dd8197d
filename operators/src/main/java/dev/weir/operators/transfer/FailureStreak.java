package dev.weir.operators.transfer;

import java.time.Duration;

/** Failures in a row: how long to wait after them, and which are worth a row in the ledger. */
final class FailureStreak {
    private static final Duration FIRST_DELAY = Duration.ofSeconds(1);
    private static final Duration MAX_DELAY = Duration.ofSeconds(30);

    private long count;
    private String cause = "";

    /** Counts a failure, and returns the time to wait. */
    Duration add(String latestCause) {
        cause = latestCause;
        Duration delay = FIRST_DELAY.multipliedBy(1L << Math.min(count++, 10));
        return delay.compareTo(MAX_DELAY) < 0 ? delay : MAX_DELAY;
    }

    /** The first, second, fourth and so on, so that a month's outage costs under twenty rows. */
    boolean worthRecording() {
        return Long.bitCount(count) == 1;
    }

    String cause() {
        return cause;
    }
}
