package dev.weir.model.lifecycle;

import static java.util.Objects.requireNonNullElse;

import dev.weir.model.granule.Blob;
import dev.weir.model.granule.Granule;
import dev.weir.model.granule.GranuleKey;
import dev.weir.model.granule.RoutedGranule;
import dev.weir.model.granule.Timeline;
import java.time.Instant;
import java.util.List;

/**
 * The part of a {@code granules} row that the lifecycle keeps.
 *
 * @param age its place among granules of its priority: when it begins, else when it arrived
 */
public record GranuleFacts(GranuleKey key, Instant age, int priority, String tier, String spoolKey, List<Blob> blobs) {
    public static GranuleFacts of(RoutedGranule row) {
        Granule granule = row.granule();
        Timeline timeline = granule.timeline();
        return new GranuleFacts(
                granule.key(),
                requireNonNullElse(timeline.beginTime(), timeline.receivedAt()),
                row.routing().priority(),
                row.routing().tier(),
                granule.spoolKey(),
                granule.blobs());
    }
}
