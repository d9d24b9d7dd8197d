package dev.weir.operators;

/**
 * The job's watermarks are the read-back's markers: a watermark of <i>t</i> says that every commit made before <i>t</i>
 * has been delivered. Flink does not restore watermarks, so after any start an operator sees none until the read-back
 * has caught up, and event-time timers cannot fire on state that is older than the catalog.
 */
public final class Markers {
    /** A timer at this time fires with the next marker. A key has at most one, however often it is registered. */
    public static final long NEXT = 0;

    private Markers() {}

    /** The last watermark of a drained job is no marker. */
    public static boolean caughtUp(long watermark) {
        return watermark >= NEXT && watermark != Long.MAX_VALUE;
    }
}
