package dev.weir.model.lifecycle;

import static java.util.Objects.requireNonNullElse;

import dev.weir.model.granule.Blob;
import dev.weir.model.granule.BlobKind;
import dev.weir.model.granule.Granule;
import dev.weir.model.granule.GranuleFlag;
import dev.weir.model.granule.GranuleKey;
import dev.weir.model.granule.RoutedGranule;
import dev.weir.model.granule.Timeline;
import dev.weir.model.workflow.BlobRoute;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The part of a {@code granules} row that the lifecycle keeps.
 *
 * @param age its place among granules of its priority: when it begins, or when it arrived if it has no begin or was due on arrival
 * @param tier that of its first route. A later route changes its home through the ledger, as a demotion does.
 * @param blobs empty if it is referenced
 * @param replacesFrom the oldest revision whose copies go once this one is stored, if any do
 */
public record GranuleFacts(
        GranuleKey key,
        Instant age,
        int priority,
        String tier,
        List<BlobRoute> blobRoutes,
        String spoolKey,
        List<Blob> blobs,
        boolean footage,
        Dates dates,
        @Nullable Integer replacesFrom) {

    /** The dates that rules read. Those of a camera whose clock was plainly wrong count as unknown. */
    public record Dates(
            @Nullable Instant begin,
            @Nullable Instant end,
            @Nullable Instant produced,
            Instant ingested,
            Instant cataloged,
            @Nullable Instant saved) {}

    /** With other values for the dates that the machine's clock gave. */
    GranuleFacts redated(UnaryOperator<Instant> correct) {
        Dates corrected = new Dates(
                dates.begin(),
                dates.end(),
                dates.produced(),
                correct.apply(dates.ingested()),
                correct.apply(dates.cataloged()),
                dates.saved() == null ? null : correct.apply(dates.saved()));
        return new GranuleFacts(
                key, age, priority, tier, blobRoutes, spoolKey, blobs, footage, corrected, replacesFrom);
    }

    /** The route of its own that a derived blob has, if any. */
    Optional<BlobRoute> routeOf(Blob blob) {
        return blobRoutes.stream()
                .filter(route -> blob.kind() == BlobKind.DERIVED && route.blob().equals(blob.plainName()))
                .findFirst();
    }

    public static GranuleFacts of(RoutedGranule row) {
        Granule granule = row.granule();
        Timeline timeline = granule.timeline();
        Dates dates = granule.footage() != null && granule.footage().clockSuspect()
                ? new Dates(null, null, null, granule.ingestedAt(), timeline.processedAt(), null)
                : new Dates(
                        timeline.beginTime(),
                        timeline.endTime(),
                        timeline.producedAt(),
                        granule.ingestedAt(),
                        timeline.processedAt(),
                        timeline.savedAt());
        boolean dueOnArrival =
                granule.footage() != null && granule.footage().flags().contains(GranuleFlag.DUE_ON_ARRIVAL);
        return new GranuleFacts(
                granule.key(),
                requireNonNullElse(dueOnArrival ? null : timeline.beginTime(), timeline.receivedAt()),
                row.routing().priority(),
                row.routing().tier(),
                row.routing().blobs(),
                granule.spoolKey(),
                granule.blobs(),
                granule.footage() != null,
                dates,
                granule.origin() == null ? null : granule.origin().replacesFrom());
    }
}
