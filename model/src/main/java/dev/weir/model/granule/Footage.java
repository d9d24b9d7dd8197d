package dev.weir.model.granule;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a camera chunk shows.
 *
 * @param framesInferred the frames that the detector ran on
 * @param framesReused those that got the result of an earlier one, since they showed the same
 * @param counts detections by label, over both; null unless a filter has looked for any
 * @param humanPercent the share of those frames with a person, from 0 to 100; null unless a filter gives it
 * @param clockSuspect whether the camera's clock was plainly wrong
 * @param flags those of all its frames, each once
 */
public record Footage(
        String camera,
        int frameCount,
        int framesInferred,
        @Nullable Map<String, Integer> counts,
        @Nullable Double humanPercent,
        boolean clockSuspect,
        int framesReused,
        List<GranuleFlag> flags) {
    /** The name of the primary blob of stills. */
    public static final String STILLS = "frames.tar";

    /** That of a clip is this and the extension of its container. */
    public static final String VIDEO = "video.";

    /** Of stills, each of which is inferred. */
    public Footage(
            String camera, int frameCount, Map<String, Integer> counts, double humanPercent, boolean clockSuspect) {
        this(camera, frameCount, frameCount, counts, humanPercent, clockSuspect, 0, List.of());
    }

    Footage flagged(GranuleFlag flag) {
        List<GranuleFlag> more = Stream.concat(flags.stream(), Stream.of(flag))
                .distinct()
                .sorted()
                .toList();
        return new Footage(camera, frameCount, framesInferred, counts, humanPercent, clockSuspect, framesReused, more);
    }

    public DetectionSummary summary() {
        return new DetectionSummary(counts, humanPercent, framesInferred, framesReused);
    }

    public Footage with(DetectionSummary seen) {
        return new Footage(
                camera,
                frameCount,
                seen.framesInferred(),
                seen.counts(),
                seen.humanPercent(),
                clockSuspect,
                seen.framesReused(),
                flags);
    }
}
