package dev.weir.workflow;

import dev.weir.model.granule.Blob;
import dev.weir.model.workflow.BlobRoute;
import dev.weir.model.workflow.CollectionSpec.Intake;
import dev.weir.model.workflow.FilterGraph;
import dev.weir.model.workflow.FilterProgram;
import dev.weir.model.workflow.Route;
import dev.weir.model.workflow.TierSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A collection's routes as listed, and completed so that every granule matches one. */
record RouteList(List<Route> listed, List<String> tiers) {
    private static final String PEOPLE = "human_percent > 0";

    static RouteList read(
            YamlSection collection, StorageReader storage, Optional<FilterGraph> listedFilters, Intake intake) {
        boolean footage = intake != Intake.NOTICES;
        FilterGraph filters = listedFilters.orElse(footage ? FilterGraph.FOR_FOOTAGE : FilterGraph.NONE);
        List<String> tiers = storage.tiers().isEmpty()
                ? List.of("")
                : storage.tiers().stream().map(TierSpec::name).toList();
        List<Route> routes = new ArrayList<>();
        YamlSection unconditional = null;
        for (YamlSection route : collection.list(CollectionKeys.ROUTES)) {
            if (unconditional != null) {
                route.report(
                        CollectionKeys.WHEN,
                        "this route is never reached: the one on line " + unconditional.line()
                                + " has no condition and takes every granule; put that one last");
            } else if (!route.has(CollectionKeys.WHEN)) {
                unconditional = route;
            }
            storage.tierNames().check(route, CollectionKeys.ROUTE_TIER);
            route.find(CollectionKeys.WHEN)
                    .ifPresent(when -> route.check(
                            CollectionKeys.WHEN,
                            () -> FilterList.checkCondition(when, filters, footage, "add it to filters")));
            // The stand-ins are for values already reported as missing or wrong.
            int priority = route.find(CollectionKeys.PRIORITY).orElse(1L).intValue();
            List<BlobRoute> blobs = new ArrayList<>();
            route.named(CollectionKeys.BLOBS).forEach((name, blob) -> {
                storage.tierNames().check(blob, CollectionKeys.BLOB_TIER);
                if (!mayGive(filters, footage, name)) {
                    route.report(
                            CollectionKeys.BLOBS,
                            name,
                            "no filter gives \"" + name
                                    + "\"; write a filter's id and its blob's name, as in blur/worst.png."
                                    + (filters.isEmpty() ? "" : " The ids are " + String.join(", ", filters.ids())));
                }
                blobs.add(new BlobRoute(
                        name,
                        blob.find(CollectionKeys.BLOB_PRIORITY)
                                .map(Long::intValue)
                                .orElse(priority),
                        blob.find(CollectionKeys.BLOB_TIER).orElse(tiers.get(0))));
            });
            routes.add(new Route(
                    route.find(CollectionKeys.WHEN).orElse(null),
                    priority,
                    route.find(CollectionKeys.ROUTE_TIER).orElse(""),
                    blobs));
        }
        if (routes.isEmpty() && footage && listedFilters.isPresent()) {
            String remedy = "that is the default route, so add the filter or write routes of your own"
                    + (intake == Intake.EITHER ? ". For satellite granules, add granules: {}" : "");
            collection.check(FilterKeys.FILTERS, () -> FilterList.checkCondition(PEOPLE, filters, true, remedy));
        }
        return new RouteList(routes, tiers);
    }

    /** Filters do not declare their blobs, so only the first part of a name can be checked. */
    private static boolean mayGive(FilterGraph filters, boolean footage, String blob) {
        int slash = blob.indexOf('/');
        return slash < 0
                ? footage && (blob.equals(Blob.THUMBNAIL) || blob.equals(Blob.DETECTIONS))
                : filters.find(blob.substring(0, slash))
                        .filter(filter -> filter.declaration() == null || filter.code() instanceof FilterProgram)
                        .isPresent();
    }

    List<Route> forFrames() {
        return completed(listed.isEmpty() ? List.of(new Route(PEOPLE, 1, tiers.get(0))) : listed);
    }

    List<Route> forNotices() {
        return listed.isEmpty() ? List.of(new Route(null, 1, tiers.get(0))) : completed(listed);
    }

    private List<Route> completed(List<Route> routes) {
        if (routes.get(routes.size() - 1).when() == null) {
            return routes;
        }
        int slowest = routes.stream().mapToInt(Route::priority).max().orElseThrow();
        Route rest = new Route(
                null,
                slowest + 1,
                tiers.contains(StorageReader.COLD) ? StorageReader.COLD : tiers.get(tiers.size() - 1));
        return Stream.concat(routes.stream(), Stream.of(rest)).toList();
    }
}
