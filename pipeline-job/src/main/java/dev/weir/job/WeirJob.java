package dev.weir.job;

import dev.weir.catalog.file.ParquetDetections;
import dev.weir.model.camera.CameraEvent;
import dev.weir.model.camera.Chunk;
import dev.weir.model.camera.DetectedChunk;
import dev.weir.model.catalog.CatalogRow;
import dev.weir.model.catalog.ReadBack;
import dev.weir.model.ledger.LedgerEvent;
import dev.weir.model.lifecycle.Planner;
import dev.weir.model.naming.Names;
import dev.weir.model.workflow.CollectionId;
import dev.weir.model.workflow.CollectionSpec;
import dev.weir.operators.commit.Committer;
import dev.weir.operators.commit.Maintenance;
import dev.weir.operators.feed.FeedSource;
import dev.weir.operators.ingest.Admission;
import dev.weir.operators.ingest.ChunkSpreader;
import dev.weir.operators.ingest.DataReader;
import dev.weir.operators.ingest.FrameStep;
import dev.weir.operators.ingest.HumanDetector;
import dev.weir.operators.ingest.ObjectDetector;
import dev.weir.operators.ingest.Packer;
import dev.weir.operators.ingest.Partitioner;
import dev.weir.operators.ingest.PriorityRouter;
import dev.weir.operators.ingest.Settled;
import dev.weir.operators.lifecycle.GranuleNews;
import dev.weir.operators.lifecycle.Lifecycle;
import dev.weir.operators.lifecycle.Redrives;
import dev.weir.operators.transfer.OrderChange;
import dev.weir.operators.transfer.Transfers;
import java.time.Duration;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.FlatMapFunction;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.ExternalizedCheckpointRetention;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.StateBackendOptions;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.Collector;

/** The job: an ingest half and a lifecycle half, which meet only in the catalog. The uids name stored state. */
public final class WeirJob {
    private static final Duration COMMIT_DELAY = Duration.ofSeconds(1);
    private static final Duration MAINTENANCE_INTERVAL = Duration.ofMinutes(1);

    private final StreamExecutionEnvironment env;
    private final JobParts parts;

    private final int detectors;

    private WeirJob(StreamExecutionEnvironment env, JobParts parts, int detectors) {
        this.detectors = detectors;
        this.env = env;
        this.parts = parts;
    }

    /**
     * Adds the graph to {@code env}, with the settings that its guarantees rest on. The tables must exist.
     *
     * @param detectors the parallelism of the steps that look at pixels; each instance keeps one core busy
     */
    public static void build(StreamExecutionEnvironment env, JobParts parts, int detectors) {
        env.configure(requiredSettings());
        new WeirJob(env, parts, detectors).build();
    }

    /** The settings that suit most deployments, and that one may change. */
    public static Configuration defaultSettings() {
        return new Configuration()
                .set(StateBackendOptions.STATE_BACKEND, "rocksdb")
                .set(CheckpointingOptions.INCREMENTAL_CHECKPOINTS, true)
                // Commits do not wait for checkpoints, which only shorten the next start.
                .set(CheckpointingOptions.CHECKPOINTING_INTERVAL, Duration.ofSeconds(30))
                .set(CheckpointingOptions.MIN_PAUSE_BETWEEN_CHECKPOINTS, Duration.ZERO)
                .set(CheckpointingOptions.CHECKPOINTING_TIMEOUT, Duration.ofHours(1))
                .set(
                        CheckpointingOptions.EXTERNALIZED_CHECKPOINT_RETENTION,
                        ExternalizedCheckpointRetention.RETAIN_ON_CANCELLATION)
                // A catalog outage fails the job, so it restarts without limit.
                .set(RestartStrategyOptions.RESTART_STRATEGY, "exponential-delay")
                .set(RestartStrategyOptions.RESTART_STRATEGY_EXPONENTIAL_DELAY_MAX_BACKOFF, Duration.ofSeconds(30))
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
                .set(PipelineOptions.AUTO_GENERATE_UIDS, false)
                .set(PipelineOptions.GENERIC_TYPES, false)
                .set(PipelineOptions.OBJECT_REUSE, true);
    }

    private void build() {
        JobParts shipped = parts;
        DataStream<ReadBack> readBack = env.fromSource(
                        FeedSource.withMarkers(ReadBack.class, shipped::openReadBack),
                        WatermarkStrategy.noWatermarks(),
                        "Catalog read-back")
                .uid("read-back")
                .setParallelism(1);
        DataStream<String> token = pick(readBack, WeirJob::tokenOf, String.class, "writer-token", "Writer token");
        DataStream<Settled> settled = pick(readBack, Settled::from, Settled.class, "settled", "Settled inputs");

        DataStream<CatalogRow> ingested = parts.workflow().collections().stream()
                .map(collection -> ingest(collection, settled))
                .reduce(DataStream::union)
                .orElseThrow();
        // Apart, so that the ledger never waits for a barrier that is queued behind the detectors.
        commit(ingested, token, "commit-ingest", "Commit granules, detections and rejects");
        commit(lifecycle(readBack), token, "commit-ledger", "Commit ledger");
        token.transform("Table maintenance", Types.VOID, new Maintenance(shipped::openWriter, MAINTENANCE_INTERVAL))
                .uid("maintenance")
                .setParallelism(1);
    }

    private DataStream<CatalogRow> ingest(CollectionSpec collection, DataStream<Settled> allSettled) {
        JobParts shipped = parts;
        CollectionId id = collection.id();
        String uid = "-" + Names.hash(id.flat());
        String of = " (" + id.name() + ")";
        DataStream<Settled> settled = allSettled
                .filter(row -> row.collection().equals(id))
                .name("Own inputs" + of)
                .uid("own-inputs" + uid)
                .setParallelism(1);
        SingleOutputStreamOperator<CameraEvent> admitted = env.fromSource(
                        FeedSource.withoutMarkers(
                                CameraEvent.class, position -> shipped.openSource(collection, position)),
                        WatermarkStrategy.noWatermarks(),
                        "Watched folder" + of)
                .uid("folder" + uid)
                .setParallelism(1)
                .keyBy(Admission::keyOf)
                .connect(settled.keyBy(Settled::key))
                .process(new Admission(parts.stores()))
                .name("Admission" + of)
                .uid("admission" + uid);
        SingleOutputStreamOperator<Chunk> read = admitted.forward()
                .process(new Partitioner(collection))
                .name("Partitioner" + of)
                .uid("partitioner" + uid)
                // By chunk and not by camera, so that one camera can use every core.
                .partitionCustom(new ChunkSpreader(), chunk -> chunk.frames().size())
                .process(new DataReader(parts.stores(), parts.vision(), collection.camera(), parts.clock()))
                .name("DataReader" + of)
                .uid("data-reader" + uid)
                .setParallelism(detectors);
        SingleOutputStreamOperator<DetectedChunk> detected = read.process(
                        new ObjectDetector(parts.stores(), parts.vision(), collection.camera(), parts.clock()))
                .name("ObjectDetector" + of)
                .uid("object-detector" + uid)
                .setParallelism(detectors);
        String site = parts.workflow().site();
        return detected.map(new HumanDetector())
                .name("HumanDetector" + of)
                .uid("human-detector" + uid)
                .setParallelism(detectors)
                .map(new Packer(site, parts.stores(), parts.vision(), new ParquetDetections(), parts.clock()))
                .name("Packer" + of)
                .uid("packer" + uid)
                .setParallelism(detectors)
                .map(new PriorityRouter(collection))
                .name("PriorityRouter" + of)
                .uid("priority-router" + uid)
                .setParallelism(detectors)
                .union(
                        admitted.getSideOutput(Admission.REJECTS),
                        read.getSideOutput(FrameStep.REJECTS),
                        detected.getSideOutput(FrameStep.REJECTS));
    }

    private DataStream<CatalogRow> lifecycle(DataStream<ReadBack> readBack) {
        DataStream<CatalogRow> transferred = pick(
                        readBack, GranuleNews::from, GranuleNews.class, "granule-news", "Granule news")
                .keyBy(GranuleNews::key)
                .process(new Lifecycle(new Planner(parts.workflow())))
                .name("Lifecycle")
                .uid("lifecycle")
                .keyBy(OrderChange::link)
                .transform(
                        "Transfers",
                        TypeInformation.of(CatalogRow.class),
                        new Transfers(parts.workflow(), parts.stores()))
                .uid("transfers");
        DataStream<CatalogRow> redriven = pick(
                        readBack, Redrives::eventsOf, LedgerEvent.class, "redrive-news", "Redrive requests")
                .keyBy(Redrives::keyOf)
                .process(new Redrives(parts.stores(), parts.clock()))
                .name("Redrives")
                .uid("redrives")
                .setParallelism(1);
        return transferred.union(redriven);
    }

    private void commit(DataStream<CatalogRow> rows, DataStream<String> token, String uid, String name) {
        rows.connect(token)
                .transform(name, Types.VOID, new Committer(parts::openWriter, COMMIT_DELAY))
                .uid(uid)
                .setParallelism(1);
    }

    /** Takes one kind of row from the read-back, within its task. */
    private static <T> DataStream<T> pick(
            DataStream<ReadBack> readBack, FlatMapFunction<ReadBack, T> kind, Class<T> type, String uid, String name) {
        return readBack.flatMap(kind, TypeInformation.of(type))
                .name(name)
                .uid(uid)
                .setParallelism(1);
    }

    private static void tokenOf(ReadBack row, Collector<String> out) {
        if (row.writerToken() != null) {
            out.collect(row.writerToken());
        }
    }
}
