package dev.weir.model.lifecycle;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Comparators;
import dev.weir.model.granule.GranuleKey;
import dev.weir.model.ledger.EventType;
import dev.weir.model.ledger.LedgerEvent;
import dev.weir.model.ledger.RequestTerms;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where users and policies want one revision to be: all requests, and the latest demotion.
 *
 * @param transforms the latest order of an execution for each rendition
 */
public record PlacementRequests(
        List<PlacementRequest> requests, @Nullable Demotion demotion, List<Transformed> transforms) {
    static final PlacementRequests NONE = new PlacementRequests(List.of(), null, List.of());

    /** An execution has ordered that this rendition take the revision's place. */
    public record Transformed(String rendition, Instant time, String operationId) {
        private static final Comparator<Transformed> OLDEST_FIRST =
                Comparator.comparing(Transformed::time).thenComparing(Transformed::operationId);
    }

    /** Its {@code rule} is {@link MatchedRule#TIERING}, {@link #CAPACITY} or {@link #ROUTE}. */
    public record Demotion(Instant time, String tier, String rendition, String rule) {
        /** The rule of a granule that was routed anew, to any tier. */
        public static final String ROUTE = "route";

        /** The rule of a demotion that makes room. */
        public static final String CAPACITY = "capacity";

        private static final Comparator<Demotion> OLDEST_FIRST = Comparator.comparing(Demotion::time)
                .thenComparing(Demotion::tier)
                .thenComparing(Demotion::rendition)
                .thenComparing(Demotion::rule, Comparator.reverseOrder());

        /** The latest placement counts, so this one is dated after the one before it, whatever the clocks say. */
        public LedgerEvent event(GranuleKey granule, Instant now, String reason) {
            Instant at = Comparators.max(now, time.plusMillis(1));
            return LedgerEvent.ofGranule(EventType.DEMOTION_ORDERED, null, granule, LedgerEvent.JOB, at, reason)
                    .byRule(rule)
                    .on(new RequestTerms(tier, 0, rendition));
        }
    }

    PlacementRequests with(LedgerEvent event) {
        return switch (event.type()) {
            case POPULATE_REQUESTED,
                    LEASE_EXTENDED,
                    LEASE_RELEASED,
                    MOVE_REQUESTED,
                    MOVE_RELEASED,
                    REQUEST_STARTED,
                    REQUEST_FULFILLED,
                    REQUEST_FAILED,
                    REQUEST_CANCELLED -> with(PlacementRequest.of(event));
            case DEMOTION_ORDERED -> demoted(event, requireNonNull(event.terms()));
            default -> this;
        };
    }

    private PlacementRequests with(PlacementRequest step) {
        var all = SortedLists.with(requests, step, PlacementRequest::operationId, PlacementRequest::merge);
        return new PlacementRequests(all, demotion, transforms);
    }

    public boolean leased(Instant now) {
        return requests.stream().anyMatch(request -> request.leases(now));
    }

    /** The execution that has ordered a reduction to this rendition, if any has. */
    Optional<String> executionOf(String rendition) {
        return transforms.stream()
                .filter(order -> order.rendition().equals(rendition))
                .findFirst()
                .map(Transformed::operationId);
    }

    /** Whether the job has yet to answer the latest move. */
    boolean isMoving() {
        return lastMove().filter(PlacementRequest::isOpen).isPresent();
    }

    Optional<PlacementRequest> lastMove() {
        return requests.stream()
                .filter(request -> request.movedAt().isPresent())
                .max(Comparator.comparing(
                                (PlacementRequest move) -> move.movedAt().orElseThrow())
                        .thenComparing(PlacementRequest::operationId));
    }

    private PlacementRequests demoted(LedgerEvent event, RequestTerms terms) {
        Demotion other = new Demotion(
                event.eventTime(),
                terms.tier(),
                requireNonNullElse(terms.rendition(), ""),
                requireNonNullElse(event.rule(), MatchedRule.TIERING));
        String execution = event.operationId();
        return new PlacementRequests(
                requests,
                demotion == null ? other : Comparators.max(demotion, other, Demotion.OLDEST_FIRST),
                execution == null
                        ? transforms
                        : SortedLists.with(
                                transforms,
                                new Transformed(other.rendition(), other.time(), execution),
                                Transformed::rendition,
                                (one, two) -> Comparators.max(one, two, Transformed.OLDEST_FIRST)));
    }
}
