package dev.weir.filters.content;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.weir.model.vision.DecodedFrame;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps the first frames of a granule for its later filters, up to a limit, and otherwise only the latest frame. */
final class FrameCache implements AutoCloseable {
    /** About 80 frames of 1080p video. */
    private static final long LIMIT_BYTES = 256 << 20;

    private final ListMultimap<Moment, DecodedFrame> kept = ArrayListMultimap.create();
    private long room;
    private Map.@Nullable Entry<Moment, DecodedFrame> latest;

    FrameCache(boolean shared) {
        room = shared ? LIMIT_BYTES : 0;
    }

    Optional<DecodedFrame> find(Moment moment, int size) {
        return Stream.concat(
                        kept.get(moment).stream(),
                        Stream.ofNullable(latest)
                                .filter(last -> last.getKey().equals(moment))
                                .map(Map.Entry::getValue))
                .filter(frame -> frame.serves(size))
                .findFirst();
    }

    @CanIgnoreReturnValue
    DecodedFrame add(Moment moment, DecodedFrame frame) {
        if (frame.sizeBytes() < room) {
            room -= frame.sizeBytes();
            kept.put(moment, frame);
        } else {
            dropLatest();
            latest = Map.entry(moment, frame);
        }
        return frame;
    }

    @Override
    public void close() {
        dropLatest();
        kept.values().forEach(DecodedFrame::close);
        kept.clear();
    }

    private void dropLatest() {
        if (latest != null) {
            latest.getValue().close();
            latest = null;
        }
    }
}
