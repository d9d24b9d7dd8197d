package dev.weir.job;

import dev.weir.catalog.CatalogSettings;
import dev.weir.catalog.file.ParquetDetections;
import dev.weir.catalog.mirror.IcebergMirror;
import dev.weir.catalog.sql.ReprocessQuery;
import dev.weir.catalog.writer.IcebergWriter;
import dev.weir.connectors.folder.FolderFeed;
import dev.weir.connectors.kafka.KafkaFeed;
import dev.weir.connectors.source.SourceProbe;
import dev.weir.model.camera.CameraEvent;
import dev.weir.model.catalog.CatalogWriter;
import dev.weir.model.catalog.DescriptionWriter;
import dev.weir.model.catalog.Mirror;
import dev.weir.model.catalog.PurgeRules;
import dev.weir.model.catalog.ReadBack;
import dev.weir.model.feed.Feed;
import dev.weir.model.reprocess.ReprocessQueue;
import dev.weir.model.rolloff.Webhook;
import dev.weir.model.store.Stores;
import dev.weir.model.vision.Videos;
import dev.weir.model.vision.VisionFactory;
import dev.weir.model.workflow.CollectionSpec;
import dev.weir.model.workflow.FolderSpec;
import dev.weir.model.workflow.KafkaSpec;
import dev.weir.model.workflow.NoticeSource;
import dev.weir.model.workflow.Workflow;
import dev.weir.operators.ingest.IngestParts;
import dev.weir.services.check.WorkflowVision;
import dev.weir.services.start.OutageNotingWriter;
import dev.weir.services.store.TierDescriptions;
import dev.weir.services.store.WorkflowStores;
import dev.weir.storage.http.HttpWebhook;
import dev.weir.vision.video.FfmpegVideos;
import dev.weir.workflow.running.WorkflowRecord;
import java.io.Serializable;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * All that {@link WeirJob} builds the graph from. Tests run the real graph with other parts.
 *
 * @param workflow as loaded with its filters' declarations
 * @param once whether sources take only the input that is there at the start
 * @param record what each start writes to the catalog: the JSON of the workflow's {@link WorkflowRecord}
 */
public record JobParts(
        Workflow workflow,
        CatalogSettings catalog,
        Stores stores,
        VisionFactory vision,
        Webhook webhook,
        Clock clock,
        boolean once,
        String record)
        implements Serializable {
    private static final Path NO_FILE = Path.of("/no-weir-home/weir.yaml");

    /** Of a workflow that no file stands behind. */
    public JobParts(
            Workflow workflow,
            CatalogSettings catalog,
            Stores stores,
            VisionFactory vision,
            Webhook webhook,
            Clock clock,
            boolean once) {
        this(workflow, catalog, stores, vision, webhook, clock, once, recordOf(workflow, NO_FILE, NO_FILE));
    }

    public static JobParts of(Workflow workflow, CatalogSettings catalog, boolean once) {
        Clock clock = Clock.systemUTC();
        Stores stores = new WorkflowStores(workflow, catalog, clock.instant());
        return new JobParts(workflow, catalog, stores, new WorkflowVision(workflow), new HttpWebhook(), clock, once);
    }

    /** The same, of a workflow that was loaded from {@code file} with its defaults in {@code home}. */
    public JobParts loadedFrom(Path file, Path home) {
        return new JobParts(workflow, catalog, stores, vision, webhook, clock, once, recordOf(workflow, file, home));
    }

    private static String recordOf(Workflow workflow, Path file, Path home) {
        return WorkflowRecord.of(workflow, file, home).toJson();
    }

    /** How many feeds report that they are ready. */
    public int sources() {
        return NoticeSource.of(workflow).size()
                + (int) workflow.collections().stream()
                        .filter(CollectionSpec::takesFrames)
                        .count();
    }

    Videos videos() {
        return new FfmpegVideos();
    }

    IngestParts ingest() {
        return new IngestParts(workflow, stores, vision, videos(), new ParquetDetections(), clock);
    }

    ReprocessQueue openReprocessQueue() {
        return new ReprocessQuery(catalog);
    }

    Feed<CameraEvent> openSource(CollectionSpec collection, byte @Nullable [] position) {
        if (collection.source() instanceof KafkaSpec kafka) {
            return new KafkaFeed(workflow, collection, kafka, stores.spool(), once, position, clock);
        }
        FolderSpec folder = (FolderSpec) collection.source();
        return new FolderFeed(workflow, collection, folder, stores.spool(), videos(), once, position, clock);
    }

    DescriptionWriter.Opener describers() {
        return TierDescriptions.opener(workflow, catalog, clock);
    }

    public TierDescriptions descriptions() {
        return new TierDescriptions(workflow, catalog, stores, clock);
    }

    public Mirror openMirror() {
        return new IcebergMirror(workflow.site(), catalog, CatalogSettings.ofMirror(workflow), clock);
    }

    @Nullable
    PurgeRules purgeRules() {
        Duration retention = workflow.catalogRetention();
        return retention == null
                ? null
                : new PurgeRules(retention, !workflow.mirror().isEmpty(), () -> new SourceProbe(workflow));
    }

    CatalogWriter openWriter(String token) {
        return new OutageNotingWriter(new IcebergWriter(catalog, workflow.site(), token, clock), stores, clock);
    }

    /** Every start, and every restart, begins here: nothing else acts until this feed has caught up. */
    Feed<ReadBack> openReadBack(byte @Nullable [] position) {
        return new CatalogTakeover(this, position);
    }
}
