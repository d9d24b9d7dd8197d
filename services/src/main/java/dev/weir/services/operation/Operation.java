package dev.weir.services.operation;

import static java.util.Objects.requireNonNull;

import dev.weir.model.ledger.EventType;
import dev.weir.model.ledger.LedgerEvent;
import dev.weir.model.rolloff.ExecutionProgress;
import dev.weir.model.time.RuleTiming;
import dev.weir.model.workflow.CollectionId;
import dev.weir.model.workflow.Workflow;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A row of the view of operations. It has no collection if it spans several. Only a roll-off, a transform or a deletion has the counts before
 * {@code reason}, only a transform has {@code reduced}, and only a populate, a move or a reprocessing what follows that.
 */
public record Operation(
        String operationId,
        String kind,
        @Nullable String collection,
        @Nullable String version,
        String status,
        String actor,
        Instant createdAt,
        @Nullable Instant waitingSince,
        boolean needsApproval,
        @Nullable Instant endedAt,
        @Nullable Long identified,
        @Nullable Long deleted,
        @Nullable Long spared,
        @Nullable String reason,
        @Nullable Long reduced,
        @Nullable String tier,
        @Nullable Long requested,
        @Nullable Long fulfilled,
        @Nullable Long failed) {

    public boolean open() {
        return endedAt == null;
    }

    /** Such as {@code rolloff 0b1c… of rain/13}. */
    public String title() {
        return kind + " " + operationId + (collection == null ? "" : " of " + place());
    }

    String place() {
        return collection == null ? "" : collection + (version == null ? "" : "/" + version);
    }

    /** Whether it goes through the wait and the brake. */
    boolean rollsOff() {
        return kind.equals("rolloff") || transforms() || deletes();
    }

    /** Whether it puts reduced versions in its granules' place. */
    public boolean transforms() {
        return kind.equals("transform");
    }

    /** Whether a user has named the granules that roll off. */
    public boolean deletes() {
        return kind.equals("delete");
    }

    public boolean populates() {
        return kind.equals("populate");
    }

    public boolean reprocesses() {
        return kind.equals("reprocess");
    }

    public boolean moves() {
        return kind.equals("move");
    }

    /**
     * Of a roll-off or a transform by this workflow's rules, unless it was approved meanwhile. The view has the step that
     * began the wait, so a listing can ask the job's {@link ExecutionProgress} with no further query.
     */
    public Optional<Instant> waitsUntil(Workflow workflow, RuleTiming timing, Instant now) {
        if (!rollsOff() || deletes() || !status.equals("waiting") || needsApproval || waitingSince == null) {
            return Optional.empty();
        }
        LedgerEvent step = LedgerEvent.ofOperation(
                EventType.ROLLOFF_WAITING, operationId, collectionId(), actor, waitingSince, null);
        return workflow.collection(collectionId())
                .map(spec -> ExecutionProgress.of(List.of(step), spec.rolloff(), timing, now))
                .filter(progress -> !progress.paused())
                .map(ExecutionProgress::waitEnd);
    }

    /** Only of a roll-off by rules. */
    CollectionId collectionId() {
        return new CollectionId(requireNonNull(collection), requireNonNull(version));
    }
}
