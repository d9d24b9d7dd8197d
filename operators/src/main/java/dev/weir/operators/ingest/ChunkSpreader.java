package dev.weir.operators.ingest;

/**
 * Gives each chunk, known by its number of frames, to the detector that has had the fewest. Taking turns would give a
 * busy camera and a sparse one a detector each.
 */
public final class ChunkSpreader implements org.apache.flink.api.common.functions.Partitioner<Integer> {
    private static final long serialVersionUID = 1L;

    private long[] framesGiven = new long[0];

    @Override
    public int partition(Integer frames, int detectors) {
        if (framesGiven.length != detectors) {
            framesGiven = new long[detectors];
        }
        int least = 0;
        for (int detector = 1; detector < detectors; detector++) {
            if (framesGiven[detector] < framesGiven[least]) {
                least = detector;
            }
        }
        framesGiven[least] += frames;
        return least;
    }
}
