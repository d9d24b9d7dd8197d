package dev.weir.model.lifecycle;

import static java.util.Objects.requireNonNull;

import dev.weir.model.ledger.LedgerEvent;
import dev.weir.model.naming.Names;
import dev.weir.model.rolloff.Standing;
import dev.weir.model.rolloff.StandingChange;
import dev.weir.model.rolloff.Tally;
import dev.weir.model.workflow.Workflow;
import java.io.Serializable;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the links' queues, the executions and the ledger true to what a granule needs. Orders and events wait until
 * the ledger is complete. Standings and counts do not, since whoever takes them acts only at a marker.
 */
public final class Tracker implements Serializable {
    private static final long serialVersionUID = 1L;

    /** Where changes go. */
    public interface Output {
        void issue(Order order);

        void withdraw(Order order);

        void report(StandingChange change);

        void count(Tally tally);

        void record(LedgerEvent event);
    }

    private final Planner planner;
    private final Retention retention;

    public Tracker(Workflow workflow) {
        planner = new Planner(workflow);
        retention = new Retention(workflow);
    }

    /** Changes whenever a granule's needs might, so that all granules can be looked at again. */
    public String policyId() {
        return Names.hash(planner.policyId(), retention.policyId());
    }

    /** After a row, while more may follow. */
    public Tracked read(Tracked before, GranuleHistory history, Instant now, Output out) {
        List<Standing> standings = report(before, history, now, out);
        boolean settled = planner.plan(history).equals(before.issued())
                && idsOf(retention.replacements(history, now)).equals(before.recorded())
                && history.buried().equals(history);
        Instant nextLook = settled ? retention.nextDue(history, now).orElse(null) : Tracked.AT_NEXT_MARKER;
        return new Tracked(
                history, before.issued(), standings, before.recorded(), count(before, history, now, out), nextLook);
    }

    /** At a marker. A timer is only a reason to look again: the current workflow says what to do. */
    public Tracked look(Tracked before, Instant now, Output out) {
        GranuleHistory history = before.history().buried();
        List<Order> orders = planner.plan(history);
        before.issued().stream().filter(order -> !orders.contains(order)).forEach(out::withdraw);
        orders.stream().filter(order -> !before.issued().contains(order)).forEach(out::issue);
        List<LedgerEvent> events = retention.replacements(history, now);
        events.stream()
                .filter(event -> !before.recorded().contains(event.eventId()))
                .forEach(out::record);
        return new Tracked(
                history,
                orders,
                report(before, history, now, out),
                idsOf(events),
                before.counted(),
                retention.nextDue(history, now).orElse(null));
    }

    private List<Standing> report(Tracked before, GranuleHistory history, Instant now, Output out) {
        List<Standing> standings = retention.standings(history, now);
        for (GranuleState state : history.revisions()) {
            Standing was = of(state, before.reported());
            Standing is = of(state, standings);
            if (!Objects.equals(was, is)) {
                out.report(new StandingChange(was, is, state.fate().rollOff() != null));
            }
        }
        return standings;
    }

    /** Dated by the catalog, so that a rebuild gives the brake the same last day. */
    private static boolean count(Tracked before, GranuleHistory history, Instant now, Output out) {
        GranuleState live = history.live().orElse(null);
        if (live != null && !before.counted()) {
            GranuleFacts facts = requireNonNull(live.facts());
            out.count(new Tally(facts.key().collectionId(), facts.dates().cataloged(), true));
        } else if (live == null && before.counted()) {
            GranuleState last = history.revisions().get(history.revisions().size() - 1);
            Fate.RollOff rollOff = last.fate().rollOff();
            out.count(new Tally(last.key().collectionId(), rollOff == null ? now : rollOff.time(), false));
        }
        return live != null;
    }

    private static @Nullable Standing of(GranuleState state, List<Standing> standings) {
        return standings.stream()
                .filter(each -> each.key().revision() == state.key().revision())
                .findFirst()
                .orElse(null);
    }

    private static List<String> idsOf(List<LedgerEvent> events) {
        return events.stream().map(LedgerEvent::eventId).toList();
    }
}
