package dev.weir.model.granule;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A time-bounded set of blobs.
 *
 * @param footage null unless it is a camera chunk
 * @param origin null if it is a camera chunk
 * @param blobs empty if it is referenced, so that its files stay at the provider
 * @param inputs the frames of a camera chunk
 * @param spoolKey the folder of the spool that holds its blobs until they reach a tier
 */
public record Granule(
        GranuleKey key,
        String site,
        Timeline timeline,
        @Nullable Footage footage,
        @Nullable Origin origin,
        List<Blob> blobs,
        List<GranuleInput> inputs,
        String spoolKey) {

    /** The size of all its blobs or, if it is referenced, of those of its files whose size is known. */
    public long sizeBytes() {
        return blobs.isEmpty() && origin != null
                ? origin.files().stream()
                        .mapToLong(file -> requireNonNullElse(file.sizeBytes(), 0L))
                        .sum()
                : blobs.stream().mapToLong(Blob::sizeBytes).sum();
    }

    /** Only footage has flags. */
    public Granule flagged(GranuleFlag flag) {
        return showing(requireNonNull(footage).flagged(flag));
    }

    public Granule showing(Footage other) {
        return new Granule(key, site, timeline, other, origin, blobs, inputs, spoolKey);
    }

    /** The same granule with filters' findings. Only footage has a summary of its detections. */
    public Granule with(DetectionSummary seen, List<Blob> further) {
        List<Blob> all = Stream.concat(blobs.stream(), further.stream()).toList();
        return new Granule(
                key, site, timeline, footage == null ? null : footage.with(seen), origin, all, inputs, spoolKey);
    }

    public Granule processedAt(Instant time) {
        Timeline later = new Timeline(
                timeline.beginTime(),
                timeline.endTime(),
                timeline.producedAt(),
                timeline.publishedAt(),
                timeline.receivedAt(),
                time,
                timeline.savedAt());
        return new Granule(key, site, later, footage, origin, blobs, inputs, spoolKey);
    }

    public Instant ingestedAt() {
        return origin == null ? timeline.receivedAt() : origin.ingestedAt();
    }
}
