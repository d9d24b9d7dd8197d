package dev.weir.vision.video;

import com.google.common.primitives.Longs;
import java.util.List;

/**
 * Counts the bytes of each track, and so tells which packets a file had when it was shorter. A packet that was half
 * written then counts as new.
 */
final class TrackBytes {
    private final long[] counted;

    TrackBytes(int tracks) {
        counted = new long[tracks];
    }

    void add(Packet packet) {
        counted[packet.track()] += packet.data().size();
    }

    List<Long> toList() {
        return List.copyOf(Longs.asList(counted));
    }

    /** Whether the next packet of its track goes beyond {@code earlier}, which is empty if nothing is known of it. */
    boolean isNew(Packet next, List<Long> earlier) {
        long had = next.track() < earlier.size() ? earlier.get(next.track()) : 0;
        return !earlier.isEmpty() && counted[next.track()] + next.data().size() > had;
    }
}
