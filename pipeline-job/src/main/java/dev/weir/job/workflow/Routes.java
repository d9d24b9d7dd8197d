package dev.weir.job.workflow;

import dev.weir.model.workflow.Route;
import dev.weir.model.workflow.TierSpec;
import java.util.ArrayList;
import java.util.List;

/** Reads a collection's routes, and completes them so that every granule matches one. */
final class Routes {
    private static final String PEOPLE = "human_percent >= 5";

    private Routes() {}

    static List<Route> read(Section collection, Storage storage) {
        List<Route> routes = new ArrayList<>();
        Section unconditional = null;
        for (Section route : collection.list(Keys.ROUTES)) {
            if (unconditional != null) {
                route.report(
                        Keys.WHEN,
                        "this route is never reached: the one on line " + unconditional.line()
                                + " has no condition and takes every granule; put that one last");
            } else if (!route.has(Keys.WHEN)) {
                unconditional = route;
            }
            storage.checkTier(route, Keys.ROUTE_TIER);
            // The stand-ins are for values already reported as missing or wrong.
            routes.add(new Route(
                    route.find(Keys.WHEN).orElse(null),
                    route.find(Keys.PRIORITY).orElse(1L).intValue(),
                    route.find(Keys.ROUTE_TIER).orElse("")));
        }
        List<String> tiers = storage.tiers().stream().map(TierSpec::name).toList();
        if (unconditional != null || tiers.isEmpty()) {
            return routes;
        }
        if (routes.isEmpty()) {
            routes.add(new Route(PEOPLE, 1, tiers.get(0)));
        }
        int slowest = routes.stream().mapToInt(Route::priority).max().orElseThrow();
        routes.add(new Route(
                null, slowest + 1, tiers.contains(Storage.COLD) ? Storage.COLD : tiers.get(tiers.size() - 1)));
        return routes;
    }
}
