package dev.weir.app.report;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What {@code weir status} says. */
public record Status(
        Job job,
        List<CollectionStatus> collections,
        List<TierStatus> tiers,
        List<LinkStatus> links,
        List<Alarm> alarms) {

    /** {@code alive} is null where the job may run elsewhere, such as on a cluster. */
    public record Job(
            @Nullable Boolean alive,
            @Nullable Long pid,
            @Nullable String flinkUi,
            long filesPending) {}

    /** A collection's live granules and open rejects. */
    public record CollectionStatus(
            String collection, String version, long granules, long spooled, long sizeBytes, long rejects) {}

    /** {@code granules} counts those whose primary blobs are here; the bytes are those of all copies. */
    public record TierStatus(String name, String uri, long granules, long blobs, long sizeBytes) {}

    /** {@code secondsToDrain} is null where the link is unlimited and has carried nothing to judge it by. */
    public record LinkStatus(
            String name,
            @Nullable Long bytesPerSecond,
            List<Waiting> backlog,
            @Nullable Long secondsToDrain) {}

    /** The blobs of one priority that wait for one link. */
    public record Waiting(String link, int priority, long blobs, long sizeBytes) {}

    /** Something that needs an operator. */
    public record Alarm(String kind, String message) {}
}
