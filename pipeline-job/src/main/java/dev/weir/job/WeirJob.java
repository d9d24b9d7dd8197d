package dev.weir.job;

import static dev.weir.job.Steps.pick;
import static dev.weir.job.Steps.single;

import dev.weir.model.alarm.HealthReport;
import dev.weir.model.catalog.CatalogRow;
import dev.weir.model.catalog.CatalogWriter;
import dev.weir.model.catalog.ReadBack;
import dev.weir.model.workflow.Workflow;
import dev.weir.operators.MarkerFilter;
import dev.weir.operators.alarm.AlarmMonitor;
import dev.weir.operators.alarm.LagMeter;
import dev.weir.operators.commit.Committer;
import dev.weir.operators.commit.InputCleanupOperator;
import dev.weir.operators.commit.MaintenanceOperator;
import dev.weir.operators.commit.PublishOperator;
import dev.weir.operators.feed.FeedSource;
import dev.weir.services.inputs.InputCleaner;
import java.time.Duration;
import java.util.List;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.ExternalizedCheckpointRetention;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.StateBackendOptions;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.state.rocksdb.RocksDBConfigurableOptions;
import org.apache.flink.state.rocksdb.RocksDBOptions;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.Collector;
import org.rocksdb.CompressionType;

/**
 * Builds the Flink graph of a workflow, for {@code weir run} and {@link ClusterMain}. The graph has an ingest half and
 * a lifecycle half, which meet only in the catalog. Its picture is in docs/internals/architecture.md.
 */
public final class WeirJob {
    /** How long rows gather for a commit, and the time between passes over the tables. Only tests and the soak change them. */
    public record Cadence(Duration commit, Duration maintenance, Duration publishing, Duration describing) {
        public static final Cadence USUAL = new Cadence(
                Duration.ofSeconds(1), Duration.ofMinutes(1), Duration.ofSeconds(30), Duration.ofSeconds(30));

        public Cadence withCommit(Duration other) {
            return new Cadence(other, maintenance, publishing, describing);
        }
    }

    /** A backlog of input is committed so many times less often. The ledger is not, since users wait for it. */
    private static final int BUSY_INGEST = 3;

    private final StreamExecutionEnvironment env;
    private final JobParts parts;

    private final Cadence cadence;

    private WeirJob(StreamExecutionEnvironment env, JobParts parts, Cadence cadence) {
        this.cadence = cadence;
        this.env = env;
        this.parts = parts;
    }

    /**
     * Adds the graph to {@code env}, with the settings that its guarantees rest on. The tables must exist.
     *
     * @param detectors the parallelism of the steps that look at pixels; each instance keeps one core busy
     */
    public static void build(StreamExecutionEnvironment env, JobParts parts, int detectors) {
        build(env, parts, detectors, Cadence.USUAL);
    }

    public static void build(StreamExecutionEnvironment env, JobParts parts, int detectors, Cadence cadence) {
        env.configure(requiredSettings());
        new WeirJob(env, parts, cadence).build(detectors);
        StateFormat.markUids(env);
    }

    public static InputCleaner inputCleaner(JobParts parts) {
        return new InputCleaner(parts.workflow(), parts.catalog(), parts.stores(), parts.videos(), parts.clock());
    }

    public static String nameOf(Workflow workflow) {
        return "Weir: " + workflow.site();
    }

    /** The settings that suit most deployments, and that one may change. */
    public static Configuration defaultSettings() {
        return new Configuration()
                .set(StateBackendOptions.STATE_BACKEND, "rocksdb")
                .set(CheckpointingOptions.INCREMENTAL_CHECKPOINTS, true)
                // Whole index blocks outgrow a small cache, and every look-up would then read one from disk.
                .set(RocksDBOptions.USE_PARTITIONED_INDEX_FILTERS, true)
                // Most look-ups are for granules that are new.
                .set(RocksDBConfigurableOptions.USE_BLOOM_FILTER, true)
                // Quicker than Snappy, the default, and as small.
                .set(RocksDBConfigurableOptions.COMPRESSION_PER_LEVEL, List.of(CompressionType.LZ4_COMPRESSION))
                // Commits do not wait for checkpoints, which only shorten the next start.
                .set(CheckpointingOptions.CHECKPOINTING_INTERVAL, Duration.ofSeconds(30))
                .set(CheckpointingOptions.MIN_PAUSE_BETWEEN_CHECKPOINTS, Duration.ZERO)
                .set(CheckpointingOptions.CHECKPOINTING_TIMEOUT, Duration.ofHours(1))
                .set(
                        CheckpointingOptions.EXTERNALIZED_CHECKPOINT_RETENTION,
                        ExternalizedCheckpointRetention.RETAIN_ON_CANCELLATION)
                .set(CheckpointingOptions.TOLERABLE_FAILURE_NUMBER, Integer.MAX_VALUE)
                // A catalog outage fails the job, so it restarts without limit.
                // Flink's exponential delay goes by the wall clock, and would wait out the whole of a step back.
                .set(RestartStrategyOptions.RESTART_STRATEGY, "fixed-delay")
                .set(RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_ATTEMPTS, Integer.MAX_VALUE)
                .set(RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_DELAY, Duration.ofSeconds(2))
                .set(PipelineOptions.MAX_PARALLELISM, 120);
    }

    private static Configuration requiredSettings() {
        return new Configuration()
                .set(ExecutionOptions.RUNTIME_MODE, RuntimeExecutionMode.STREAMING)
                // A checkpoint must hold no chunk on its way: the catalog may have it by the time of a restore.
                .set(CheckpointingOptions.ENABLE_UNALIGNED, false)
                .set(
                        CheckpointingOptions.CHECKPOINTING_CONSISTENCY_MODE,
                        org.apache.flink.core.execution.CheckpointingMode.EXACTLY_ONCE)
                // Sets aside state of another format, and the position of a source that has left the workflow.
                .set(StateRecoveryOptions.SAVEPOINT_IGNORE_UNCLAIMED_STATE, true)
                .set(PipelineOptions.AUTO_GENERATE_UIDS, false)
                .set(PipelineOptions.GENERIC_TYPES, false)
                .set(PipelineOptions.OBJECT_REUSE, true);
    }

    private void build(int detectors) {
        DataStream<ReadBack> readBack = readBack();
        SourceGraph sources = new SourceGraph(env);
        LifecycleGraph lifecycleGraph = new LifecycleGraph(readBack, parts, cadence.describing());

        var footage = CameraGraph.build(sources, parts, detectors, readBack, lifecycleGraph.losses());
        var notices = NoticeGraph.build(sources, parts, readBack, lifecycleGraph.losses(), detectors);
        var lifecycle = lifecycleGraph.build(notices.searches(), detectors);
        var alarms = monitor(readBack, sources.withHealth(lifecycle.health()));

        var token = pick("Writer token", "writer-token", readBack, WeirJob::tokenOf, String.class);
        var ingested = footage.union(notices.rows());
        // Apart, so that the ledger never waits for a barrier that is queued behind the detectors or a paused source.
        commit("Commit alarms", "commit-alarms", alarms, token, 1);
        commit("Commit granules, detections and rejects", "commit-ingest", ingested, token, BUSY_INGEST);
        commit("Commit ledger", "commit-ledger", lifecycle.rows(), token, 1);
        maintain(token, parts);
    }

    private DataStream<ReadBack> readBack() {
        String savepoint = env.getConfiguration().get(StateRecoveryOptions.SAVEPOINT_PATH);
        JobParts shipped = parts; // The lambda is serialized, and must not hold this.
        var source = FeedSource.ofMarkers(ReadBack.class, position -> {
            StateFormat.logIfSetAside(savepoint, position);
            return shipped.openReadBack(position);
        });
        var rows = env.fromSource(source, WatermarkStrategy.noWatermarks(), "Catalog read-back")
                .uid("read-back")
                .setParallelism(1);
        return single("Markers", "markers", rows, new MarkerFilter<>(), ReadBack.class);
    }

    private DataStream<CatalogRow> monitor(DataStream<ReadBack> readBack, DataStream<HealthReport> health) {
        var lags = single("Lag meter", "lag-meter", readBack, new LagMeter(parts.workflow()), HealthReport.class);
        var monitor = new AlarmMonitor(parts.workflow(), parts.stores(), parts.webhook(), parts.clock(), parts.once());
        return single("Monitor", "monitor", lags.union(health), monitor, CatalogRow.class);
    }

    private void commit(String name, String uid, DataStream<CatalogRow> rows, DataStream<String> token, int whenBusy) {
        Duration delay = cadence.commit();
        var committer = new Committer(parts::openWriter, delay, delay.multipliedBy(whenBusy));
        rows.connect(token).transform(name, Types.VOID, committer).uid(uid).setParallelism(1);
    }

    private void maintain(DataStream<String> token, JobParts shipped) {
        CatalogWriter.Opener writers = shipped::openWriter;
        var maintenance = new MaintenanceOperator(writers, cadence.maintenance(), !parts.once(), parts.purgeRules());
        single("Table maintenance", "maintenance", token, maintenance, Void.class);
        single("Publishing", "publishing", token, new PublishOperator(writers, cadence.publishing()), Void.class);
        // A run with --once cleans at its end as well.
        if (InputCleaner.isWanted(parts.workflow())) {
            var cleaning = new InputCleanupOperator(writers, () -> inputCleaner(shipped)::clean);
            single("Input cleaning", "input-cleaning", token, cleaning, Void.class);
        }
    }

    private static void tokenOf(ReadBack row, Collector<String> out) {
        if (row.writerToken() != null) {
            out.collect(row.writerToken());
        }
    }
}
