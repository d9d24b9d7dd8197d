package dev.weir.model.routing;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import dev.weir.model.granule.DetectionSummary;
import dev.weir.model.granule.Footage;
import dev.weir.model.granule.Granule;
import dev.weir.model.granule.GranuleFlag;
import dev.weir.model.granule.Routing;
import dev.weir.model.vision.DetectedObject;
import dev.weir.model.workflow.FilterGraph;
import dev.weir.model.workflow.Route;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Gives a granule the first route that it matches. Thread-safe, but not serializable: build it where it runs. */
public final class Router {
    private static final String MAY_SHOW_A_PERSON = "it cannot be decoded, so it may show a person";

    private record Rule(RouteCondition condition, Routing routing) {}

    private final List<Rule> rules = new ArrayList<>();
    private final Routing otherwise;

    /**
     * Compiles the routes.
     *
     * @param routes in order; the last one, and only that, has no condition
     */
    public Router(List<Route> routes, FilterGraph filters) {
        int last = routes.size() - 1;
        checkArgument(last >= 0 && routes.get(last).when() == null, "the last route must have no condition");
        for (int i = 0; i < last; i++) {
            String when = routes.get(i).when();
            if (when == null) {
                throw new IllegalArgumentException("only the last route may have no condition");
            }
            String oneLine = CharMatcher.whitespace().trimAndCollapseFrom(when, ' ');
            rules.add(new Rule(RouteCondition.compile(when, filters), routing(routes, i, oneLine)));
        }
        otherwise = routing(routes, last, last == 0 ? "every granule" : "no earlier route matched");
    }

    private static Routing routing(List<Route> routes, int index, String why) {
        Route route = routes.get(index);
        return new Routing(route.priority(), route.tier(), "route " + (index + 1) + ": " + why, route.blobs());
    }

    /**
     * Never fails: a condition that cannot be evaluated for this granule does not match. Video that cannot be decoded
     * gets the route that it would get with a person in every frame, if that is more urgent.
     */
    public Routing route(Granule granule, FilterColumns filters) {
        Routing asSeen = mostUrgentMatch(granule, filters);
        Footage footage = granule.footage();
        if (footage == null || !footage.flags().contains(GranuleFlag.UNDECODABLE)) {
            return asSeen;
        }
        Routing atWorst = mostUrgentMatch(withPerson(granule, footage), filters);
        return atWorst.priority() < asSeen.priority() ? atWorst.because(MAY_SHOW_A_PERSON) : asSeen;
    }

    private static Granule withPerson(Granule granule, Footage seen) {
        int frames = Math.max(1, seen.framesInferred() + seen.framesReused());
        Map<String, Integer> counts = new TreeMap<>(requireNonNullElse(seen.counts(), Map.of()));
        counts.merge(DetectedObject.PERSON, frames, Math::max);
        return granule.showing(
                seen.with(new DetectionSummary(counts, 100.0, seen.framesInferred(), seen.framesReused())));
    }

    /** The first route that matches, or a more urgent one before it that needs a result which is missing. */
    private Routing mostUrgentMatch(Granule granule, FilterColumns filters) {
        List<Routing> possible = new ArrayList<>();
        Routing certain = otherwise;
        for (Rule rule : rules) {
            if (rule.condition().matches(granule, filters)) {
                certain = rule.routing();
                break;
            }
            rule.condition()
                    .awaits(granule, filters)
                    .ifPresent(id -> possible.add(
                            rule.routing().because("the filter " + id + " has no result, so it may match")));
        }
        possible.add(certain);
        return Collections.min(possible, Comparator.comparingInt(Routing::priority));
    }

    /** The columns that a condition can read. */
    public static List<String> columns() {
        return ConditionColumn.ALL.stream().map(ConditionColumn::name).toList();
    }
}
