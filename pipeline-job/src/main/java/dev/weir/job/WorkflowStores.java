package dev.weir.job;

import dev.weir.catalog.CatalogSettings;
import dev.weir.catalog.CatalogStoreRegistry;
import dev.weir.connectors.s3.S3Store;
import dev.weir.connectors.store.FolderStore;
import dev.weir.model.store.BlobStore;
import dev.weir.model.store.Stores;
import dev.weir.model.workflow.S3Spec;
import dev.weir.model.workflow.TierSpec;
import dev.weir.model.workflow.Workflow;
import dev.weir.vision.video.FfmpegVideos;
import java.net.URI;
import java.nio.file.Path;
import java.time.Instant;

/** Opens the stores that a workflow names. */
public record WorkflowStores(Workflow workflow, CatalogSettings catalog, Instant jobStart) implements Stores {
    @Override
    public BlobStore spool() {
        URI uri = workflow.spool().uri();
        return new RemakingSpool(
                S3Spec.isS3(uri) ? S3Store.spool(uri, workflow.s3(), jobStart) : folder(uri), new FfmpegVideos());
    }

    @Override
    public BlobStore tier(String name) {
        TierSpec tier = workflow.tier(name).orElseThrow();
        return S3Spec.isS3(tier.uri()) ? S3Store.tier(tier.uri(), tier.s3(), tier.storageClass()) : folder(tier.uri());
    }

    /**
     * Opens a tier with no catalog, for reading. It checks no label, registers nothing, and makes no folder: one that has
     * no {@code .weir} folder counts as not mounted.
     */
    public static BlobStore unchecked(Workflow workflow, String tierName) {
        TierSpec tier = workflow.tier(tierName).orElseThrow();
        return S3Spec.isS3(tier.uri())
                ? S3Store.tier(tier.uri(), tier.s3(), tier.storageClass())
                : new FolderStore(Path.of(tier.uri()), workflow.site(), Instant.EPOCH);
    }

    private BlobStore folder(URI uri) {
        return new FolderStore(Path.of(uri), workflow.site(), new CatalogStoreRegistry(catalog), jobStart);
    }
}
