package dev.weir.operators.ingest;

import static java.util.Objects.requireNonNull;

import dev.weir.model.catalog.CatalogRow;
import dev.weir.model.granule.Granule;
import dev.weir.model.granule.RoutedGranule;
import dev.weir.model.granule.Routing;
import dev.weir.model.routing.Router;
import dev.weir.model.workflow.CollectionId;
import dev.weir.model.workflow.Workflow;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichMapFunction;

/** Gives each granule its priority and its first tier. */
public final class PriorityRouter extends RichMapFunction<Packer.Packed, CatalogRow> {
    private static final long serialVersionUID = 1L;

    private final Workflow workflow;
    private transient Map<CollectionId, Router> routers;

    public PriorityRouter(Workflow workflow) {
        this.workflow = workflow;
    }

    @Override
    public void open(OpenContext context) {
        routers = new HashMap<>();
        workflow.collections().forEach(collection -> routers.put(collection.id(), new Router(collection.routes())));
    }

    @Override
    public CatalogRow map(Packer.Packed packed) {
        Granule granule = packed.granule();
        Routing routing =
                requireNonNull(routers.get(granule.key().collectionId())).route(granule);
        return CatalogRow.of(new RoutedGranule(granule, routing), packed.detections());
    }
}
