package dev.weir.model.lifecycle;

import static java.util.Objects.requireNonNull;

import dev.weir.model.ledger.EventType;
import dev.weir.model.ledger.LedgerEvent;
import dev.weir.model.units.Durations;
import dev.weir.model.workflow.TierSpec;
import dev.weir.model.workflow.Tiering;
import dev.weir.model.workflow.Workflow;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides for {@link GranuleTracker} which events answer requests, demote a granule and remove surplus copies. */
final class LifecycleDecisions {
    private final Workflow workflow;
    private final Instant now;
    private final List<LedgerEvent> events = new ArrayList<>();

    private LifecycleDecisions(Workflow workflow, Instant now) {
        this.workflow = workflow;
        this.now = now;
    }

    static List<LedgerEvent> of(
            Workflow workflow, GranuleHistory history, List<PlacementResolver> revisions, Instant now) {
        LifecycleDecisions decisions = new LifecycleDecisions(workflow, now);
        for (GranuleState state : history.revisions()) {
            PlacementResolver revision =
                    PlacementResolver.find(revisions, state.key()).orElse(null);
            for (PlacementRequest request : state.placement().requests()) {
                if (request.isOpen() && (state.facts() != null || state.buried())) {
                    decisions.answer(request, history, state, revision);
                }
            }
            if (revision != null && !revision.doomed) {
                decisions.demote(revision);
                revision.blobs.forEach(
                        placed -> placed.surplus().forEach(stored -> decisions.remove(revision, placed, stored)));
            }
        }
        return decisions.events;
    }

    private void answer(
            PlacementRequest request,
            GranuleHistory history,
            GranuleState state,
            @Nullable PlacementResolver revision) {
        Optional<String> refusal = revision == null || revision.doomed
                ? Optional.of(
                        history.isDoomed(state)
                                ? "it was rolled off or replaced first"
                                : "it is referenced, and has no blobs")
                : refusal(request, revision);
        if (refusal.isPresent()) {
            say(EventType.REQUEST_FAILED, request, state, refusal.get());
        } else if (isFulfilled(request, history, requireNonNull(revision))) {
            say(EventType.REQUEST_FULFILLED, request, state, null);
        } else if (!request.has(EventType.REQUEST_STARTED)) {
            say(EventType.REQUEST_STARTED, request, state, null);
        }
    }

    private Optional<String> refusal(PlacementRequest request, PlacementResolver revision) {
        if (!request.populates() && workflow.tier(request.tier()).isEmpty()) {
            return Optional.of("the job's workflow has no tier " + request.tier());
        }
        if (!request.populates()
                && !revision.state.placement().lastMove().orElseThrow().equals(request)) {
            return Optional.of("a later move took its place");
        }
        String tier = revision.tierOf(request);
        long capacity = workflow.tier(tier).map(TierSpec::capacityBytes).orElse(Long.MAX_VALUE);
        if (revision.primaries().stream().anyMatch(placed -> placed.lacks(tier))
                && revision.primaries().stream().mapToLong(Placement::sizeBytes).sum() > capacity) {
            return Optional.of("it is larger than the capacity of the tier " + tier);
        }
        return revision.primaries().stream()
                .filter(Placement::isLost)
                .findFirst()
                .map(placed ->
                        "no tier of the workflow has a copy of " + placed.blob().name());
    }

    /** While an execution has yet to spare the granule, its order to delete may be on its way to the ledger. */
    private boolean isFulfilled(PlacementRequest request, GranuleHistory history, PlacementResolver revision) {
        if (request.populates()) {
            return history.revisions().stream()
                            .allMatch(state -> state.deletion().undecidedIn().isEmpty())
                    && revision.populated().stream().noneMatch(placed -> placed.lacks(revision.tierOf(request)));
        }
        return revision.primaries().stream()
                .allMatch(placed -> placed.homeCopy() != null
                        && !placed.spooled()
                        && placed.surplus().isEmpty()
                        && placed.usable().stream().noneMatch(revision.state.copies()::isCondemned));
    }

    /** A demotion that reduces the granule is left to an execution. */
    private void demote(PlacementResolver revision) {
        Optional<LedgerEvent> takenBack = ReductionRules.takeBack(workflow, revision, now);
        if (takenBack.isPresent()) {
            events.add(takenBack.get());
        } else if (!revision.held
                && revision.isDueToMoveOn(now)
                && ReductionRules.due(revision, now).isEmpty()) {
            Tiering tiering = revision.tiering();
            StoredCopy from = revision.settled().orElseThrow();
            events.add(new PlacementRequests.Demotion(
                            revision.home.since(), requireNonNull(tiering.to()), from.rendition(), MatchedRule.TIERING)
                    .event(
                            revision.facts.key(),
                            now,
                            Durations.format(tiering.after()) + " in "
                                    + from.copy().tier()));
        }
    }

    /** In two commits, as for a roll-off: once the proposal is read back, so is every hold and lease before it. */
    private void remove(PlacementResolver revision, Placement placed, StoredCopy stored) {
        boolean proposed =
                revision.state.copies().proposed().contains(stored.copy().id());
        events.add(LedgerEvent.ofCopy(
                proposed ? EventType.REMOVAL_ORDERED : EventType.REMOVAL_PROPOSED,
                revision.facts.key(),
                stored.copy(),
                null,
                null,
                now,
                "its copy in " + placed.homeTier() + " stays, and no lease needs this one"));
    }

    private void say(EventType type, PlacementRequest request, GranuleState state, @Nullable String reason) {
        events.add(LedgerEvent.ofGranule(type, request.operationId(), state.key(), LedgerEvent.JOB, now, reason));
    }
}
