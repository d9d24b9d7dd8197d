package dev.weir.filters.content;

import java.time.Instant;

/** One frame of a granule: a still, or a moment of a clip. */
public record Moment(SourceFile file, long offsetMillis) {
    public String name() {
        return file.name();
    }

    public Instant time() {
        return file.time().plusMillis(offsetMillis);
    }
}
