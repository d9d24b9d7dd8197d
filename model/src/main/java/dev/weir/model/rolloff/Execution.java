package dev.weir.model.rolloff;

import dev.weir.model.ledger.EventType;
import dev.weir.model.ledger.LedgerEvent;
import java.time.Instant;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One execution of a roll-off, while the job is not done with it. */
final class Execution {
    final String id;

    /** The steps that have been read back, and those that have been emitted; the latter are as good as committed. */
    private final Map<EventType, Desk.Step> read = new EnumMap<>(EventType.class);

    private final Map<EventType, Desk.Step> emitted = new EnumMap<>(EventType.class);

    /** Its granules that the ledger shows as neither spared nor rolled off. */
    long undecided;

    long deleting;
    long deleted;

    /** Those of its granules that have left the collection's count. */
    long uncounted;

    /** Those that were fit to go at the last review, or -1 if one has changed since. */
    long fit = -1;

    @Nullable
    String error;

    /** Since when deletions have been failing, as far as this run has seen. */
    @Nullable
    Instant stuckSince;

    Execution(String id) {
        this.id = id;
    }

    Execution(Desk.SavedExecution saved) {
        this(saved.id());
        saved.read().forEach(step -> read.put(step.type(), step));
        saved.emitted().forEach(step -> emitted.put(step.type(), step));
        undecided = saved.undecided();
        deleting = saved.deleting();
        deleted = saved.deleted();
        uncounted = saved.uncounted();
        error = saved.error();
    }

    Desk.SavedExecution save() {
        return new Desk.SavedExecution(
                id,
                List.copyOf(read.values()),
                List.copyOf(emitted.values()),
                undecided,
                deleting,
                deleted,
                uncounted,
                error);
    }

    void read(LedgerEvent event) {
        read.merge(event.type(), Desk.Step.of(event), (one, other) -> one.time().isAfter(other.time()) ? one : other);
    }

    void emitted(LedgerEvent event) {
        emitted.put(event.type(), Desk.Step.of(event));
    }

    /** Whether the ledger has been seen to hold this step. */
    boolean has(EventType type) {
        return read.containsKey(type);
    }

    /** Whether the ledger holds it, or is about to. */
    boolean did(EventType type) {
        return step(type).isPresent();
    }

    Optional<Desk.Step> step(EventType type) {
        return Stream.of(read.get(type), emitted.get(type))
                .filter(Objects::nonNull)
                .max(Comparator.comparing(Desk.Step::time));
    }

    /** Empty for a late word about an execution that the job is done with. */
    Optional<Desk.Step> start() {
        return step(EventType.ROLLOFF_REQUESTED).or(() -> step(EventType.ROLLOFF_STARTED));
    }

    /** A user's cancel that comes after the job's own end changes nothing. */
    Optional<Desk.Step> end() {
        return step(EventType.OPERATION_SUCCEEDED)
                .or(() -> step(EventType.OPERATION_FAILED))
                .or(() -> step(EventType.OPERATION_CANCELLED));
    }

    /** Why it cannot go on without an operator, if it cannot. */
    Optional<Desk.Step> needsApproval() {
        return has(EventType.APPROVED)
                ? Optional.empty()
                : step(EventType.BRAKE_ENGAGED).or(() -> step(EventType.MATCH_DOUBTFUL));
    }

    /** Counts and standings come by different ways, and this is right whichever is ahead. */
    long stillCounted() {
        return undecided + deleting + deleted - uncounted;
    }

    boolean isIdentifying() {
        return did(EventType.ROLLOFF_WAITING) && !has(EventType.ROLLOFF_WAITING);
    }

    /** Whether all that it has emitted has been read back. */
    boolean isReadBack() {
        return read.keySet().containsAll(emitted.keySet());
    }

    /** Why a granule of it must stay after all, if it must. */
    Optional<String> reasonToSpare(Standing standing, Instant now) {
        Due due = standing.due();
        if (standing.obstacle() != null) {
            return Optional.of(standing.obstacle());
        }
        if (due == null || due.since().isAfter(now)) {
            return Optional.of("it meets no rule now");
        }
        return due.doubtful() == did(EventType.MATCH_DOUBTFUL)
                ? Optional.empty()
                : Optional.of("the granules that match it have changed");
    }
}
