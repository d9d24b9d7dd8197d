package dev.weir.model.camera;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.weir.model.granule.Blob;
import dev.weir.model.granule.BlobKind;
import dev.weir.model.granule.Footage;
import dev.weir.model.granule.Granule;
import dev.weir.model.granule.GranuleFlag;
import dev.weir.model.granule.Timeline;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;

/** Describes a chunk as the granule that it becomes. */
public final class ChunkGranule {
    private static final Instant EARLIEST_BELIEVABLE = Instant.parse("2001-01-01T00:00:00Z");
    private static final Duration BELIEVABLE_LEAD = Duration.ofDays(1);

    private ChunkGranule() {}

    /** As filters see it, before it is packed. Its container's word stands for a clip's length, and its frames' sizes for its blobs. */
    public static Granule provisional(Chunk chunk, String site, String spoolKey, Instant now) {
        Blob frames = new Blob(
                "",
                BlobKind.PRIMARY,
                chunk.frames().stream().mapToLong(Frame::sizeBytes).sum(),
                "");
        long millis = chunk.video().map(Frame::clip).map(Clip::durationMillis).orElse(0L);
        return of(chunk, site, spoolKey, chunk.frameCount(), millis, frames, now);
    }

    /**
     * With nothing that a filter gives.
     *
     * @param frames all that it holds
     * @param lastMillis the time of a clip's last frame, from its start; 0 for stills
     */
    public static Granule of(
            Chunk chunk, String site, String spoolKey, int frames, long lastMillis, Blob primary, Instant now) {
        Frame first = chunk.frames().get(0);
        Instant begin = first.capture().time();
        Instant end = requireNonNull(Iterables.getLast(chunk.frames()))
                .capture()
                .time()
                .plusMillis(lastMillis);
        Instant received = Collections.max(Lists.transform(chunk.frames(), Frame::receivedAt));
        Instant saved = Collections.max(Lists.transform(chunk.frames(), ChunkGranule::savedAt));
        // Cameras without a clock battery boot in 1970 or 2000.
        boolean clockSuspect = begin.isBefore(EARLIEST_BELIEVABLE)
                || begin.isAfter(first.receivedAt().plus(BELIEVABLE_LEAD));
        List<GranuleFlag> flags = chunk.frames().stream()
                .flatMap(frame -> frame.flags().stream())
                .distinct()
                .sorted()
                .toList();
        return new Granule(
                chunk.granuleKey(),
                site,
                new Timeline(begin, end, end, null, received, now, saved),
                new Footage(chunk.camera(), frames, 0, null, null, clockSuspect, 0, flags),
                null,
                List.of(primary),
                new PrimaryBlob(chunk).inputs(),
                spoolKey);
    }

    /** A Kafka record's timestamp is not used, since its producer may have set it by the camera's clock. */
    private static Instant savedAt(Frame frame) {
        if (frame.part() != null) {
            return frame.part().modifiedAt();
        }
        return frame.stamp() == null
                ? frame.receivedAt()
                : Instant.EPOCH.plusNanos(frame.stamp().modifiedNanos());
    }
}
