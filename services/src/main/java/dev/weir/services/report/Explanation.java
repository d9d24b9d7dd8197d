package dev.weir.services.report;

import dev.weir.model.notice.RemoteFile;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What {@code weir explain} and the console say of a granule. {@link GranuleExplainer} makes it.
 *
 * @param revisions all of the granule's, oldest first
 * @param files as the provider described them
 * @param site the one that keeps it, if that mirrors into this catalog
 * @param requests the leases that keep it, the move that pins it, and any move that is unfinished
 * @param pendingNotices those for this id that are neither cataloged nor rejected yet
 */
public record Explanation(
        Subject granule,
        List<Revision> revisions,
        List<Step> timeline,
        List<Result> results,
        List<BlobPlace> blobs,
        List<RemoteFile> files,
        List<Hold> holds,
        List<Request> requests,
        List<PendingNotice> pendingNotices,
        String next,
        @Nullable String site) {

    /**
     * The revision that is explained. While only a notice is known, it has the state {@code pending} and no number.
     *
     * @param route why it got its priority
     * @param reduced whether it is live, and only a reduced version of it is left
     * @param flags what is unusual about its footage
     */
    public record Subject(
            String collection,
            String version,
            String granuleId,
            @Nullable Integer revision,
            @Nullable String camera,
            @Nullable Integer frameCount,
            @Nullable Double humanPercent,
            @Nullable Boolean clockSuspect,
            @Nullable Integer priority,
            @Nullable String route,
            String state,
            @Nullable String tier,
            @Nullable String source,
            boolean reduced,
            List<String> flags) {}

    /**
     * One revision.
     *
     * @param state as in {@code live_granules}, else {@code rolled_off}, {@code replaced} or, for an older one that is
     *     still there, {@code superseded}
     * @param replacesFrom the oldest revision whose copies go once this one is stored, if any do
     */
    public record Revision(
            int revision,
            String state,
            @Nullable String tier,
            Instant receivedAt,
            @Nullable Integer replacesFrom) {}

    /** The result of one filter that counts. {@code columnValues} is JSON. */
    public record Result(
            String filterId, String status, String fingerprint, Instant madeAt, String columnValues, long rowCount) {}

    /** One thing that happened to it. */
    public record Step(Instant time, String event, String detail) {}

    /** Where a blob is: at {@code uri}, or on its way for the reason {@code waits}. A reduced version has a {@code transform}. */
    public record BlobPlace(
            String blob,
            String kind,
            long sizeBytes,
            String tier,
            @Nullable String uri,
            @Nullable String waits,
            @Nullable String transform,
            @Nullable Instant leaseExpiresAt) {}

    /** Its part in a populate, a move or a reprocessing; {@code outcome} and {@code reason} are as in {@code operation_granules}. */
    public record Request(
            String operationId,
            String kind,
            @Nullable String tier,
            String actor,
            @Nullable Instant expiresAt,
            boolean pins,
            String outcome,
            @Nullable String reason) {}

    /** A hold that stands. */
    public record Hold(
            String holdId,
            Instant heldAt,
            String actor,
            @Nullable String reason) {}

    /** A notice that is accepted. */
    public record PendingNotice(String source, int attempt, Instant notifiedAt) {}
}
