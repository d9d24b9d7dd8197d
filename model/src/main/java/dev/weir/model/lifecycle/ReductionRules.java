package dev.weir.model.lifecycle;

import dev.weir.model.ledger.LedgerEvent;
import dev.weir.model.workflow.Reduction;
import dev.weir.model.workflow.Tiering;
import dev.weir.model.workflow.Workflow;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * Says when a reduced version may take the place of a better one. A tier's policy only makes a granule due. An execution
 * orders the reduction, and that order counts for as long as the workflow has the transform.
 */
final class ReductionRules {
    private ReductionRules() {}

    /** The reduction that the policy of its tier wants by now, if it wants one. */
    static Optional<MatchedRule> due(PlacementResolver revision, Instant now) {
        if (!revision.isDueToMoveOn(now)) {
            return Optional.empty();
        }
        Tiering policy = revision.tiering();
        StoredCopy from = revision.settled().orElseThrow();
        return MatchedRule.byTransform(
                policy,
                revision.facts.footage(),
                from.copy().tier(),
                from.rendition(),
                revision.tieringAt().orElseThrow(),
                revision.home.since());
    }

    /** Whether the copy with the rendition {@code best} is to give way to one with the rendition {@code wanted}. */
    static boolean isOrdered(Workflow workflow, GranuleState state, String best, String wanted) {
        return state.placement().executionOf(wanted).isPresent() && isInWorkflow(workflow, state, best, wanted);
    }

    /**
     * Takes back a demotion that would reduce the granule, so that it cannot take effect later with no wait. Unless the
     * transform has left the workflow, the granule goes back to the tier of its better copy, where it comes due again.
     */
    static Optional<LedgerEvent> takeBack(Workflow workflow, PlacementResolver revision, Instant now) {
        String wanted = revision.home.rendition();
        if (wanted == null) {
            return Optional.empty();
        }
        return betterCopy(revision, wanted).flatMap(best -> {
            boolean again = isInWorkflow(workflow, revision.state, best.rendition(), wanted);
            String tier = again ? best.copy().tier() : revision.home.tier();
            return (again ? objection(revision, best, wanted) : Optional.of("its transform has left the workflow"))
                    .map(reason -> new PlacementRequests.Demotion(
                                    revision.home.since(), tier, best.rendition(), MatchedRule.TIERING)
                            .event(revision.facts.key(), now, reason));
        });
    }

    /** Why a transform of the workflow must not take the better copy. Format 1 ordered transforms with no execution. */
    private static Optional<String> objection(PlacementResolver revision, StoredCopy best, String wanted) {
        if (revision.state.placement().executionOf(wanted).isEmpty()) {
            return Optional.of("no execution has ordered its transform");
        }
        boolean kept = revision.held || revision.isLeasedIn(best.copy().tier());
        return kept && !revision.state.copies().isCondemned(best)
                ? Optional.of("it was held or leased before its transform was done")
                : Optional.empty();
    }

    /** The execution whose order is still being carried out. A hold or a lease on the better copy ends that. */
    static Optional<String> underWay(PlacementResolver revision) {
        String wanted = revision.home.rendition();
        if (wanted == null || revision.doomed || betterCopy(revision, wanted).isEmpty()) {
            return Optional.empty();
        }
        boolean busy = revision.primaries().stream()
                .anyMatch(placed -> (placed.homeCopy() == null && !placed.isLost())
                        || !placed.surplus().isEmpty()
                        || placed.usable().stream().anyMatch(revision.state.copies()::isCondemned));
        return busy ? revision.state.placement().executionOf(wanted) : Optional.empty();
    }

    private static Optional<StoredCopy> betterCopy(PlacementResolver revision, String wanted) {
        return revision.primaries().stream()
                .flatMap(placed -> placed.usable().stream().limit(1))
                .filter(best -> wanted.startsWith(best.rendition()) && !wanted.equals(best.rendition()))
                .min(Comparator.comparingInt(best -> best.rendition().length()));
    }

    private static boolean isInWorkflow(Workflow workflow, GranuleState state, String best, String wanted) {
        List<Reduction> steps = Reduction.stepsOf(wanted);
        List<Reduction> allowed = workflow.tiers().stream()
                .map(tier -> workflow.tiering(state.key().collectionId(), tier.name())
                        .transform())
                .filter(Objects::nonNull)
                .toList();
        return allowed.containsAll(steps.subList(Reduction.stepsOf(best).size(), steps.size()));
    }
}
