package dev.weir.benchmarks;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** When the frames of a run reached their tier. */
record FrameArrivals(List<Arrival> arrivals, long total) {
    /** Of one granule. */
    record Arrival(long millis, long frames, long inferred) {}

    /** Throws unless all {@code total} frames are stored. */
    static FrameArrivals of(BenchmarkSite trial, long total) throws IOException, SQLException {
        List<Arrival> arrivals = trial.list(Arrival.class, """
                SELECT epoch_ms(stored_at) AS millis, frame_count AS frames, frames_inferred AS inferred
                FROM copies JOIN granules USING (granule_id) WHERE kind = 'primary' ORDER BY 1
                """);
        checkState(arrivals.stream().mapToLong(Arrival::frames).sum() == total, "not all frames were stored");
        return new FrameArrivals(arrivals, total);
    }

    long inferred() {
        return arrivals.stream().mapToLong(Arrival::inferred).sum();
    }

    /** In frames a second, from the arrival of a quarter of the frames to that of nineteen twentieths. */
    double steadyRate(TimeSlicer turns) {
        NavigableMap<Long, Long> timeByFrames = new TreeMap<>();
        long arrived = 0;
        for (Arrival arrival : arrivals) {
            arrived += arrival.frames();
            timeByFrames.put(arrived, arrival.millis());
        }
        Map.Entry<Long, Long> from = requireNonNull(timeByFrames.ceilingEntry(total / 4));
        Map.Entry<Long, Long> to = requireNonNull(timeByFrames.ceilingEntry(total * 19 / 20));
        return (to.getKey() - from.getKey()) * 1000.0 / turns.runningMillis(from.getValue(), to.getValue());
    }
}
