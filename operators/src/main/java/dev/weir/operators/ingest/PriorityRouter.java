package dev.weir.operators.ingest;

import dev.weir.filters.run.Findings;
import dev.weir.model.catalog.CatalogRow;
import dev.weir.model.granule.ArrivalTimes;
import dev.weir.model.granule.Granule;
import dev.weir.model.granule.GranuleFlag;
import dev.weir.model.granule.RoutedGranule;
import dev.weir.model.granule.Routing;
import dev.weir.model.routing.WorkflowRouter;
import dev.weir.model.store.BlobStore;
import dev.weir.model.store.Recipe;
import dev.weir.model.store.SpoolLayout;
import dev.weir.model.store.Stores;
import dev.weir.model.workflow.CollectionSpec;
import dev.weir.model.workflow.RolloffSpec;
import dev.weir.model.workflow.Workflow;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.util.IOUtils;

/**
 * The last step for a granule before its commit. It gives the granule its priority and first tier. It also flags a chunk
 * that a rule finds due on arrival, and writes a recipe if the spool may have to drop the chunk's primary blob.
 */
public final class PriorityRouter extends RichMapFunction<FilterPass, CatalogRow> {
    private static final long serialVersionUID = 1L;

    private final Workflow workflow;
    private final Stores stores;
    private final Recipe.Format recipes;

    private transient BlobStore spool;
    private transient WorkflowRouter router;

    public PriorityRouter(Workflow workflow, Stores stores, Recipe.Format recipes) {
        this.workflow = workflow;
        this.stores = stores;
        this.recipes = recipes;
    }

    @Override
    public void open(OpenContext context) {
        spool = stores.spool();
        router = new WorkflowRouter(workflow);
    }

    @Override
    public CatalogRow map(FilterPass pass) throws IOException {
        Granule granule = flaggedIfDue(pass.granule());
        Findings findings = pass.findings();
        Routing routing = router.route(granule, findings::columnsOf);
        Optional<Recipe> recipe = Optional.ofNullable(pass.chunk())
                .flatMap(chunk -> Recipe.of(chunk, granule.blobs().get(0), routing.priority()));
        if (recipe.isPresent()) {
            spool.put(
                    SpoolLayout.recipe(SpoolLayout.blob(
                            granule.spoolKey(), recipe.get().blob().name())),
                    out -> recipes.write(recipe.get(), out));
        }
        return CatalogRow.of(
                new RoutedGranule(granule, routing, findings.results()),
                findings.detections(),
                findings.rejectsOf(granule, granule.timeline().processedAt()));
    }

    private Granule flaggedIfDue(Granule granule) {
        Optional<Duration> maximumAge = workflow.collection(granule.key().collectionId())
                .map(CollectionSpec::rolloff)
                .flatMap(RolloffSpec::shortestScienceAge);
        boolean due = maximumAge
                .flatMap(age -> ArrivalTimes.of(granule).filter(arrival -> arrival.wasDue(age)))
                .isPresent();
        return due ? granule.flagged(GranuleFlag.DUE_ON_ARRIVAL) : granule;
    }

    @Override
    public void close() throws Exception {
        IOUtils.closeAll(spool);
    }
}
