package dev.weir.model.granule;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * When a granule was observed, and when it passed each stage before the catalog.
 *
 * @param savedAt of footage, when its newest file was written; a frame from Kafka counts as written when it was received
 */
public record Timeline(
        @Nullable Instant beginTime,
        @Nullable Instant endTime,
        @Nullable Instant producedAt,
        @Nullable Instant publishedAt,
        Instant receivedAt,
        Instant processedAt,
        @Nullable Instant savedAt) {

    /** With no time of saving, as a satellite granule has none. */
    public Timeline(
            @Nullable Instant beginTime,
            @Nullable Instant endTime,
            @Nullable Instant producedAt,
            @Nullable Instant publishedAt,
            Instant receivedAt,
            Instant processedAt) {
        this(beginTime, endTime, producedAt, publishedAt, receivedAt, processedAt, null);
    }
}
