package dev.weir.operators.ingest;

import dev.weir.model.catalog.CatalogRow;
import dev.weir.model.granule.RoutedGranule;
import dev.weir.model.routing.Router;
import dev.weir.model.workflow.CollectionSpec;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichMapFunction;

/** Gives each granule its priority and its first tier. */
public final class PriorityRouter extends RichMapFunction<Packer.Packed, CatalogRow> {
    private static final long serialVersionUID = 1L;

    private final CollectionSpec collection;
    private transient Router router;

    public PriorityRouter(CollectionSpec collection) {
        this.collection = collection;
    }

    @Override
    public void open(OpenContext context) {
        router = new Router(collection.routes());
    }

    @Override
    public CatalogRow map(Packer.Packed packed) {
        return CatalogRow.of(new RoutedGranule(packed.granule(), router.route(packed.granule())), packed.detections());
    }
}
