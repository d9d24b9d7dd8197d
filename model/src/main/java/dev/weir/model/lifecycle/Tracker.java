package dev.weir.model.lifecycle;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Streams;
import dev.weir.model.capacity.Occupancy;
import dev.weir.model.ledger.LedgerEvent;
import dev.weir.model.naming.Names;
import dev.weir.model.rolloff.Standing;
import dev.weir.model.rolloff.StandingChange;
import dev.weir.model.rolloff.Tally;
import dev.weir.model.time.RuleTiming;
import dev.weir.model.workflow.LinkSpec;
import dev.weir.model.workflow.Workflow;
import java.io.Serializable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the links' queues, the executions, the tiers' loads and the ledger true to what a granule needs. Orders and
 * events wait until the ledger is complete, and holds all that was recorded of the granule before. The rest does not,
 * since whoever takes it acts only at a marker.
 */
public final class Tracker implements Serializable {
    private static final long serialVersionUID = 1L;

    /** Where changes go. */
    public interface Output {
        /** It takes the place of an order with the same id. */
        void issue(Order order);

        void withdraw(Order order);

        void report(StandingChange change);

        void count(Tally tally);

        /** {@code grownBy} is negative if it takes up less than before. */
        void occupy(Occupancy occupancy, long grownBy);

        void record(LedgerEvent event);
    }

    private final Workflow workflow;
    private final Retention retention;
    private transient @Nullable RuleTiming timing;

    public Tracker(Workflow workflow) {
        this.workflow = workflow;
        retention = new Retention(workflow);
    }

    /** Changes whenever a granule's needs might, so that all granules can be looked at again. */
    public String policyId() {
        Stream<Object> tiers = workflow.tiers().stream()
                .map(tier -> Arrays.asList(tier.name(), tier.link(), tier.capacityBytes(), tier.tiering()));
        Stream<Object> overrides =
                workflow.collections().stream().map(collection -> new TreeMap<>(collection.tiering()));
        List<String> slowestFirst = workflow.links().stream()
                .sorted(Comparator.comparing(LinkSpec::bytesPerSecond, Comparator.nullsLast(Comparator.naturalOrder())))
                .map(LinkSpec::name)
                .toList();
        // Admission learns the scan times of a collection's granules as they are read again.
        Stream<Object> scanRules = workflow.collections().stream()
                .filter(collection -> collection.granules().onePerScanTime())
                .map(collection -> collection.id().flat());
        return Names.hash(Streams.concat(tiers, overrides, scanRules).toList(), slowestFirst, retention.policyId());
    }

    /** From now on. Every granule then needs a new look. */
    public void use(RuleTiming current) {
        timing = current;
    }

    /** What its blobs need now. */
    public List<Order> orders(GranuleHistory history, Instant now) {
        return Planner.plan(workflow, history, whereabouts(history, now));
    }

    /** After a row has been folded in, while more may follow. */
    public Tracked read(Tracked granule, Instant now, Output out) {
        GranuleHistory history = granule.history();
        List<Whereabouts> revisions = whereabouts(history, now);
        boolean settled = !granule.recorded().isEmpty()
                || (!Tracked.AT_NEXT_MARKER.equals(granule.nextLook())
                        && Planner.plan(workflow, history, revisions).equals(granule.issued())
                        && decide(history, revisions, now).isEmpty()
                        && history.buried().equals(history));
        Tracked reported = report(granule, revisions, now, out);
        return settled ? reported : reported.lookingAt(Tracked.AT_NEXT_MARKER);
    }

    /** At a marker. A timer is only a reason to look again: the current workflow says what to do. */
    public Tracked look(Tracked granule, Instant now, Output out) {
        if (!granule.recorded().isEmpty()) {
            return report(granule, whereabouts(granule.history(), now), now, out);
        }
        GranuleHistory history = granule.history().buried();
        List<Whereabouts> revisions = whereabouts(history, now);
        List<Order> orders = Planner.plan(workflow, history, revisions);
        granule.issued().stream()
                .filter(old -> orders.stream()
                        .noneMatch(order ->
                                order.link().equals(old.link()) && order.id().equals(old.id())))
                .forEach(out::withdraw);
        orders.stream().filter(order -> !granule.issued().contains(order)).forEach(out::issue);
        List<LedgerEvent> events = decide(history, revisions, now);
        events.forEach(out::record);
        List<String> recorded = events.stream().map(LedgerEvent::eventId).toList();
        return report(
                new Tracked(
                        history,
                        orders,
                        granule.reported(),
                        granule.occupied(),
                        recorded,
                        granule.counted(),
                        granule.countedAs(),
                        null),
                revisions,
                now,
                out);
    }

    private RuleTiming timing() {
        return requireNonNullElse(timing, RuleTiming.NONE);
    }

    private GranuleHistory corrected(GranuleHistory history, Instant now) {
        return CorrectedHistory.of(history, timing(), now);
    }

    private List<Whereabouts> whereabouts(GranuleHistory history, Instant now) {
        return Whereabouts.of(workflow, corrected(history, now), timing(), now);
    }

    private List<LedgerEvent> decide(GranuleHistory history, List<Whereabouts> revisions, Instant now) {
        if (timing().paused()) {
            return HarmlessDecisions.among(Decisions.of(workflow, history, revisions, now), revisions);
        }
        List<LedgerEvent> replacements = retention.replacements(corrected(history, now), now);
        return replacements.isEmpty() ? Decisions.of(workflow, history, revisions, now) : replacements;
    }

    private Tracked report(Tracked granule, List<Whereabouts> revisions, Instant now, Output out) {
        GranuleHistory history = granule.history();
        List<Standing> standings = retention.standings(corrected(history, now), revisions, now);
        for (GranuleState state : history.revisions()) {
            Standing was = of(state, granule.reported());
            Standing is = of(state, standings);
            if (!Objects.equals(was, is)) {
                out.report(new StandingChange(was, is, state.fate().rollOff() != null));
            }
        }
        List<Occupancy> occupied = Occupancies.of(workflow, revisions);
        for (Occupancy was : granule.occupied()) {
            if (like(was, occupied).isEmpty()) {
                out.occupy(Occupancy.none(was.tier(), was.key()), -was.used());
            }
        }
        occupied.stream()
                .filter(is -> !granule.occupied().contains(is))
                .forEach(is ->
                        out.occupy(is, is.used() - like(is, granule.occupied()).used()));
        return new Tracked(
                history,
                granule.issued(),
                standings,
                occupied,
                granule.recorded(),
                Tallies.live(granule, now, out),
                Tallies.rendition(granule, now, out),
                nextLook(history, revisions, now));
    }

    private @Nullable Instant nextLook(GranuleHistory history, List<Whereabouts> revisions, Instant now) {
        List<Instant> times = new ArrayList<>(retention.ageLimits(corrected(history, now)));
        for (Whereabouts revision : revisions) {
            revision.tieringAt().ifPresent(times::add);
            revision.state
                    .wishes()
                    .requests()
                    .forEach(request ->
                            request.leaseEnd().filter(end -> !revision.doomed).ifPresent(times::add));
        }
        times.removeIf(time -> !time.isAfter(now));
        return times.isEmpty() ? null : Collections.min(times);
    }

    private static @Nullable Standing of(GranuleState state, List<Standing> standings) {
        return standings.stream()
                .filter(each -> each.key().revision() == state.key().revision())
                .findFirst()
                .orElse(null);
    }

    private static Occupancy like(Occupancy one, List<Occupancy> among) {
        return among.stream()
                .filter(other -> other.tier().equals(one.tier()) && other.key().equals(one.key()))
                .findFirst()
                .orElse(Occupancy.none(one.tier(), one.key()));
    }
}
