package dev.weir.job;

import dev.weir.catalog.CatalogSettings;
import dev.weir.catalog.WeirCatalog;
import dev.weir.catalog.file.DataFiles;
import dev.weir.catalog.table.WeirTable;
import dev.weir.model.workflow.AlarmSpec;
import dev.weir.model.workflow.CameraSpec;
import dev.weir.model.workflow.CollectionSpec;
import dev.weir.model.workflow.FolderSpec;
import dev.weir.model.workflow.S3Spec;
import dev.weir.model.workflow.Workflow;
import dev.weir.services.store.WorkflowStores;
import dev.weir.testing.Folders;
import dev.weir.testing.Samples;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobgraph.SavepointRestoreSettings;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;

/** A site in a folder, whose real job runs on a MiniCluster with a fake detector and a webhook that takes notes. */
final class SampleSite implements AutoCloseable {
    /** By site. It is static, since the job has a copy of its webhook. */
    private static final Map<String, List<String>> TOLD = new ConcurrentHashMap<>();

    final WeirCatalog catalog;
    final List<String> told = new CopyOnWriteArrayList<>();

    private final Path root;
    private final CatalogSettings catalogSettings;
    private final Set<JobID> running = new HashSet<>();
    private MiniCluster cluster;
    private WeirJob.Cadence cadence = WeirJob.Cadence.USUAL.withCommit(Duration.ofMillis(300));

    SampleSite(Path root, MiniCluster cluster) throws IOException {
        this.root = root;
        this.cluster = cluster;
        catalogSettings = CatalogSettings.of(Map.of(), S3Spec.SDK_DEFAULTS, root);
        catalog = WeirCatalog.open(catalogSettings);
        catalog.createTables();
        TOLD.put(root.toString(), told);
    }

    /** Starts a cluster with room for the jobs of several sites. */
    static MiniCluster startCluster() throws Exception {
        MiniCluster cluster = new MiniCluster(new MiniClusterConfiguration.Builder()
                .setConfiguration(WeirJob.defaultSettings()
                        .set(RestOptions.BIND_PORT, "0")
                        .set(TaskManagerOptions.MANAGED_MEMORY_SIZE, MemorySize.ofMebiBytes(1024)))
                .setNumSlotsPerTaskManager(16)
                .setCommonBindAddress("127.0.0.1")
                .build());
        cluster.start();
        return cluster;
    }

    /** A collection of cameras in this folder, with short chunks that close soon. */
    CollectionSpec cameras(String name, String folder) {
        CameraSpec camera = Samples.camera(
                Duration.ofSeconds(5), ZoneOffset.UTC, false, 0.35, null, 64_000_000, 120_000_000, 2, null);
        // Vanished input is given six times `settle` to come back.
        FolderSpec source =
                new FolderSpec(root.resolve(folder).toUri(), Duration.ofSeconds(1), FolderSpec.AfterStored.KEEP);
        return Samples.cameras(
                name, "1", source, camera, Samples.collection(root).routes());
    }

    Workflow workflow(Long spoolCapacity, AlarmSpec alarms, List<CollectionSpec> collections) {
        Workflow site = Samples.workflow(root, spoolCapacity, null);
        return new Workflow(
                site.site(),
                site.catalog(),
                site.s3(),
                site.spool(),
                site.links(),
                site.tiers(),
                collections,
                alarms,
                Map.of(),
                null);
    }

    /** Passes the savepoint, which may be null, as a plain {@code flink run --fromSavepoint} does. */
    JobID submit(Workflow workflow, JobID id, int parallelism, String savepoint) throws Exception {
        Configuration settings = WeirJob.defaultSettings()
                .set(CheckpointingOptions.CHECKPOINTING_INTERVAL, Duration.ofSeconds(3))
                .set(
                        CheckpointingOptions.CHECKPOINTS_DIRECTORY,
                        root.resolve("checkpoints").toUri().toString());
        if (savepoint != null) {
            SavepointRestoreSettings.toConfiguration(SavepointRestoreSettings.forPath(savepoint, false), settings);
        }
        StreamExecutionEnvironment env = new StreamExecutionEnvironment(settings).setParallelism(parallelism);
        String site = root.toString();
        JobParts parts = new JobParts(
                workflow,
                catalogSettings,
                new WorkflowStores(workflow, catalogSettings, Instant.now()),
                new PersonWordVision(),
                (url, body) -> TOLD.get(site).add(body.get("event") + " " + body.get("kind")),
                Clock.systemUTC(),
                false);
        WeirJob.build(env, parts, parallelism, cadence);
        JobGraph graph = env.getStreamGraph().getJobGraph();
        graph.setJobID(id);
        cluster.submitJob(graph).get();
        running.add(id);
        return id;
    }

    /** Has later jobs maintain the tables, publish the views and update the descriptions this often. */
    void keepUpEvery(Duration interval) {
        cadence = new WeirJob.Cadence(cadence.commit(), interval, interval, interval);
    }

    /** Sends later jobs to another cluster. No job may be running. */
    void moveTo(MiniCluster other) {
        cluster = other;
        running.clear();
    }

    String savepoint(JobID job) throws Exception {
        String folder = root.resolve("savepoints").toUri().toString();
        return cluster.triggerSavepoint(job, folder, false, SavepointFormatType.CANONICAL)
                .get();
    }

    void cancel(JobID job) throws Exception {
        running.remove(job);
        if (!cluster.getJobStatus(job).get().isGloballyTerminalState()) {
            cluster.cancelJob(job).get();
        }
        cluster.requestJobResult(job).get();
    }

    List<String> column(WeirTable table, String name) throws IOException {
        return rows(table).stream().map(row -> (String) row.getField(name)).toList();
    }

    List<Record> rows(WeirTable which) throws IOException {
        Table table = catalog.load(which);
        List<Record> rows = new ArrayList<>();
        for (DataFile file : DataFiles.of(table, table.currentSnapshot())) {
            try (CloseableIterable<Record> records = DataFiles.read(table, file)) {
                records.forEach(rows::add);
            }
        }
        return rows;
    }

    List<Path> filesIn(String folder) {
        return Folders.filesIn(root.resolve(folder));
    }

    @Override
    public void close() throws Exception {
        try (catalog) {
            for (JobID job : List.copyOf(running)) {
                cancel(job);
            }
        }
    }
}
