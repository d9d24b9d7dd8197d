package dev.weir.model.lifecycle;

import dev.weir.model.ledger.EventType;
import dev.weir.model.time.ClockStep;
import dev.weir.model.time.RuleTiming;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Gives {@link GranuleTracker} a view of a granule's history in which dates from a wrong clock are corrected. */
record CorrectedHistory(RuleTiming timing, Instant now, Optional<Instant> lastTrusted) {
    private static final Duration UNTIL_FURTHER_NOTICE = Duration.ofDays(365_000);

    static GranuleHistory of(GranuleHistory history, RuleTiming timing, Instant now) {
        return timing.isPlain() ? history : new CorrectedHistory(timing, now, timing.lastTrusted()).of(history);
    }

    /** The same, as it would be once an operator had vouched for the clock. */
    static GranuleHistory trustingClock(GranuleHistory history, RuleTiming timing, Instant now) {
        return timing.isPlain() ? history : new CorrectedHistory(timing, now, Optional.empty()).of(history);
    }

    private GranuleHistory of(GranuleHistory history) {
        return history.withRevisions(
                history.revisions().stream().map(this::revision).toList());
    }

    private GranuleState revision(GranuleState state) {
        GranuleFacts facts = state.facts();
        return new GranuleState(
                state.key(),
                facts == null ? null : facts.redated(date -> timing.corrected(date, now)),
                state.copies(),
                state.deletion(),
                new PlacementRequests(
                        state.placement().requests().stream().map(this::lease).toList(),
                        state.placement().demotion(),
                        state.placement().transforms()),
                state.amendments(),
                state.buried());
    }

    private PlacementRequest lease(PlacementRequest request) {
        if (request.leaseEnd().isEmpty()) {
            return request;
        }
        Map<EventType, Instant> steps = new HashMap<>(request.steps());
        steps.computeIfPresent(EventType.REQUEST_FULFILLED, (step, time) -> timing.corrected(time, now));
        PlacementRequest corrected =
                new PlacementRequest(request.operationId(), steps, request.tier(), request.leaseMillis());
        Instant trusted = lastTrusted.orElse(null);
        if (trusted == null) {
            return corrected;
        }
        // A clock in doubt neither ends a lease nor revives one.
        Instant end = timing.corrected(request.steps().getOrDefault(EventType.REQUEST_FULFILLED, now), trusted)
                .plusMillis(request.leaseMillis());
        boolean hadEnded = ClockStep.isPlausible(end) && !end.isAfter(trusted);
        steps.put(EventType.REQUEST_FULFILLED, Instant.EPOCH);
        return new PlacementRequest(
                request.operationId(), steps, request.tier(), hadEnded ? 0 : UNTIL_FURTHER_NOTICE.toMillis());
    }
}
