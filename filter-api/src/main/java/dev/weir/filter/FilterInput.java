package dev.weir.filter;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The granule that a filter works on. Nothing is read or decoded until the filter asks for it. */
public interface FilterInput {
    /**
     * What says which granule it is.
     *
     * @param camera null for a satellite granule
     */
    record Header(
            String collection,
            String version,
            String id,
            @Nullable String camera,
            @Nullable Instant beginTime,
            @Nullable Instant endTime) {}

    /** What an earlier filter gave for this granule, and the types of those values. */
    record Result(Declaration types, Map<String, @Nullable Object> columns, List<Map<String, @Nullable Object>> rows) {}

    Header header();

    /** The frame of this index, counted from 0, or empty after the last. A satellite granule has no frames. */
    Optional<FilterFrame> frame(int index) throws IOException;

    /** Each still, or {@code camera.detect_fps} frames of each second of video. Iterating may throw an {@link UncheckedIOException}. */
    default Iterable<FilterFrame> frames() {
        return () -> Stream.iterate(
                        frameOrFail(0),
                        Optional::isPresent,
                        last -> frameOrFail(last.orElseThrow().index() + 1))
                .map(Optional::orElseThrow)
                .iterator();
    }

    /** Local copies of its stills, its clip or its provider's files. They last until the filter returns. */
    List<GranuleFile> files() throws IOException;

    /** Opens one of its files by name, or a blob of an earlier filter, such as {@code blur/worst.png}. */
    InputStream open(String name) throws IOException;

    /** By their ids, the results of all filters that this one comes after, unless their {@code when} did not hold. */
    Map<String, Result> results();

    /** What the filter last gave to {@link FilterOutput#state} for this camera. It is empty at first. */
    byte[] state();

    private Optional<FilterFrame> frameOrFail(int index) {
        try {
            return frame(index);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
