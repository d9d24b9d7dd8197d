package dev.weir.filter;

import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Takes a filter's results for one granule. A value is a number, a text, a boolean or an {@link java.time.Instant}, or a list or
 * an array of those. A result that does not fit the declaration fails the filter for that granule.
 */
public interface FilterOutput {
    void column(String name, @Nullable Object value);

    void row(Map<String, ? extends @Nullable Object> values);

    /** Stores a derived blob as {@code ID/name}. A chunk's {@code thumbnail.jpg} keeps that name, and the console shows it. */
    void blob(String name, byte[] content);

    /** Needs {@link Trait#DETECTIONS}. */
    void detection(FilterFrame frame, FrameObject object);

    /** Says that the detector failed on a still or a clip, which is then rejected and left out. Needs {@link Trait#DETECTIONS}. */
    void rejectFrame(FilterFrame frame, String message);

    /** Sets what {@link FilterInput#state} gives for the camera's next chunk. Needs {@link Trait#STATE}. */
    void state(byte[] state);

    /** Leaves a still out of its chunk. Needs {@link Trait#REPLACEMENTS}. */
    void drop(String name);

    /** Gives the file that takes the place of the one with this name. Needs {@link Trait#REPLACEMENTS}. */
    void replacement(String name, long sizeBytes, InputStream content) throws IOException;
}
