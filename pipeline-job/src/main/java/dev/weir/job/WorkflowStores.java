package dev.weir.job;

import dev.weir.catalog.CatalogSettings;
import dev.weir.catalog.CatalogStoreRegistry;
import dev.weir.connectors.store.FolderStore;
import dev.weir.model.store.BlobStore;
import dev.weir.model.store.Stores;
import dev.weir.model.workflow.Workflow;
import java.net.URI;
import java.nio.file.Path;
import java.time.Instant;

/** Opens the stores that a workflow names. */
public record WorkflowStores(Workflow workflow, CatalogSettings catalog, Instant jobStart) implements Stores {
    @Override
    public BlobStore spool() {
        return open(workflow.spool().uri());
    }

    @Override
    public BlobStore tier(String name) {
        return open(workflow.tier(name).orElseThrow().uri());
    }

    private BlobStore open(URI uri) {
        return new FolderStore(Path.of(uri), workflow.site(), new CatalogStoreRegistry(catalog), jobStart);
    }
}
