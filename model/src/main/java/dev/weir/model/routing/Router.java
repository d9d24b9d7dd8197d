package dev.weir.model.routing;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.CharMatcher;
import dev.weir.model.granule.Granule;
import dev.weir.model.granule.Routing;
import dev.weir.model.workflow.Route;
import java.util.ArrayList;
import java.util.List;

/** Gives a granule the first route that it matches. Thread-safe, but not serializable: build it where it runs. */
public final class Router {
    private record Rule(Condition condition, Routing routing) {}

    private final List<Rule> rules = new ArrayList<>();
    private final Routing otherwise;

    /**
     * Compiles the routes.
     *
     * @param routes in order; the last one, and only that, has no condition
     */
    public Router(List<Route> routes) {
        int last = routes.size() - 1;
        checkArgument(last >= 0 && routes.get(last).when() == null, "the last route must have no condition");
        for (int i = 0; i < last; i++) {
            String when = routes.get(i).when();
            if (when == null) {
                throw new IllegalArgumentException("only the last route may have no condition");
            }
            String oneLine = CharMatcher.whitespace().trimAndCollapseFrom(when, ' ');
            rules.add(new Rule(Condition.compile(when), routing(routes, i, oneLine)));
        }
        otherwise = routing(routes, last, last == 0 ? "every granule" : "no earlier route matched");
    }

    private static Routing routing(List<Route> routes, int index, String why) {
        Route route = routes.get(index);
        return new Routing(route.priority(), route.tier(), "route " + (index + 1) + ": " + why);
    }

    /** Never fails: a condition that cannot be evaluated for this granule does not match. */
    public Routing route(Granule granule) {
        for (Rule rule : rules) {
            if (rule.condition().matches(granule)) {
                return rule.routing();
            }
        }
        return otherwise;
    }

    /**
     * Checks a route's condition.
     *
     * @throws IllegalArgumentException with a message for the user
     */
    public static void check(String condition) {
        Condition.compile(condition);
    }

    /** The columns that a condition can read. */
    public static List<String> columns() {
        return Column.ALL.stream().map(Column::name).toList();
    }
}
