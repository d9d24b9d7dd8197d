package dev.weir.model.routing;

import dev.weir.model.granule.Granule;
import dev.weir.model.granule.Routing;
import dev.weir.model.workflow.CollectionId;
import dev.weir.model.workflow.CollectionSpec;
import dev.weir.model.workflow.FilterGraph;
import dev.weir.model.workflow.Workflow;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;

/** Routes the granules of a workflow, and compiles each list of routes when it is first needed. One thread uses it. */
public final class WorkflowRouter {
    private record Kind(CollectionId collection, boolean footage) {}

    private final Workflow workflow;
    private final Map<Kind, Router> routers = new HashMap<>();

    public WorkflowRouter(Workflow workflow) {
        this.workflow = workflow;
    }

    /** The granule's collection must be in the workflow. {@code columns} gives the results of the filters that it went through. */
    public Routing route(Granule granule, Function<FilterGraph, FilterColumns> columns) {
        boolean footage = granule.footage() != null;
        CollectionSpec collection =
                workflow.collection(granule.key().collectionId()).orElseThrow();
        FilterGraph filters = collection.filtersOf(footage);
        return routers.computeIfAbsent(
                        new Kind(collection.id(), footage),
                        first -> new Router(
                                footage
                                        ? collection.routes()
                                        : collection.granules().routes(),
                                filters))
                .route(granule, columns.apply(filters));
    }
}
