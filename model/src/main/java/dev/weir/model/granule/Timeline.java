package dev.weir.model.granule;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** When a granule was observed, and when it passed each stage before the catalog. */
public record Timeline(
        @Nullable Instant beginTime,
        @Nullable Instant endTime,
        @Nullable Instant producedAt,
        @Nullable Instant publishedAt,
        Instant receivedAt,
        Instant processedAt) {}
