package dev.weir.app.run;

import dev.weir.model.feed.JobReading;
import java.time.Duration;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

/** Tells {@link JobSupervisor} that a run has made no progress for a minute. Work redone after a failure is none. */
final class StallDetector {
    static final Duration LIMIT = Duration.ofMinutes(1);

    private final ReadingsReporter readings;
    private final LongSupplier nanoTime;
    private List<Long> lasting = List.of();
    private List<Long> fleeting = List.of();
    private long mostBytes;
    private long lastLook;
    private long idleNanos;

    StallDetector(ReadingsReporter readings, LongSupplier nanoTime) {
        this.readings = readings;
        this.nanoTime = nanoTime;
        this.lastLook = nanoTime.getAsLong();
    }

    /** {@code failing} says whether the job has failed lately. */
    boolean isStalled(boolean failing) {
        List<Long> nowLasting = Stream.of(
                        JobReading.GRANULES_CATALOGED,
                        JobReading.INPUTS_REJECTED,
                        JobReading.BLOBS_STORED,
                        JobReading.GRANULES_ROLLED_OFF)
                .map(readings::total)
                .toList();
        boolean catchingUp = readings.now(JobReading.READ_BACK_ROUNDS) == 0;
        List<Long> nowFleeting = List.of(
                readings.now(JobReading.FRAMES_DETECTED),
                readings.now(JobReading.FILTER_STEPS),
                readings.now(JobReading.GRANULES_REPROCESSED),
                readings.now(JobReading.FRAMES_KNOWN),
                readings.now(JobReading.FILES_FOUND),
                readings.now(JobReading.NOTICES_READ),
                readings.now(JobReading.NOTICES_KNOWN),
                readings.now(JobReading.FETCHES_OPEN),
                readings.now(JobReading.TASKS_OPEN),
                readings.now(JobReading.STANDINGS_CHANGED),
                readings.now(JobReading.FILES_PENDING),
                readings.now(JobReading.ORDERS_OPEN),
                catchingUp ? readings.now(JobReading.ROWS_READ_BACK) : 0);
        long bytes = readings.total(JobReading.BYTES_MOVED);
        boolean busy = bytes > mostBytes || !nowFleeting.equals(fleeting);
        // Maintenance comes round in a stuck job too, so it only stops the clock.
        boolean maintaining = !failing && readings.now(JobReading.MAINTENANCE_RUNNING) > 0;
        long now = nanoTime.getAsLong();
        if (!nowLasting.equals(lasting) || (busy && !failing)) {
            idleNanos = 0;
        } else if (!maintaining) {
            idleNanos += now - lastLook;
        }
        lastLook = now;
        lasting = nowLasting;
        fleeting = nowFleeting;
        mostBytes = Math.max(mostBytes, bytes);
        return idleNanos > LIMIT.toNanos();
    }
}
