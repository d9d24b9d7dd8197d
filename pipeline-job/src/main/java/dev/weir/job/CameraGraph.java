package dev.weir.job;

import static dev.weir.job.Steps.pick;
import static dev.weir.job.Steps.step;

import dev.weir.model.camera.CameraEvent;
import dev.weir.model.catalog.CatalogRow;
import dev.weir.model.catalog.ReadBack;
import dev.weir.model.lifecycle.LostBlobs;
import dev.weir.model.naming.StoredNames;
import dev.weir.model.workflow.CollectionSpec;
import dev.weir.model.workflow.KafkaSpec;
import dev.weir.model.workflow.Workflow;
import dev.weir.operators.ingest.Admission;
import dev.weir.operators.ingest.AdmissionUpdate;
import dev.weir.operators.ingest.ChunkSpreader;
import dev.weir.operators.ingest.DataReader;
import dev.weir.operators.ingest.Partitioner;
import dev.weir.storage.spool.RecipeStore;
import java.util.List;
import java.util.Optional;
import org.apache.flink.streaming.api.datastream.DataStream;

/**
 * Builds the ingest half for cameras, for {@link WeirJob}. Each collection has its own source, and all share the later
 * steps. If each had its own Admission, that state would be dropped when the collection left the workflow. On its
 * return, the read-back would be past all that the collection had cataloged.
 */
final class CameraGraph {
    private CameraGraph() {}

    static DataStream<CatalogRow> build(
            SourceGraph sources,
            JobParts parts,
            int detectors,
            DataStream<ReadBack> readBack,
            DataStream<LostBlobs> losses) {
        Workflow workflow = parts.workflow();
        var lost = step("Lost chunks", "lost-chunks", losses.flatMap(AdmissionUpdate::fromLoss));
        var settled = pick("Settled inputs", "settled", readBack, AdmissionUpdate::from, AdmissionUpdate.class);
        Optional<DataStream<CameraEvent>> frames = workflow.collections().stream()
                .filter(CollectionSpec::takesFrames)
                .map(collection -> source(sources, parts, collection))
                .reduce(DataStream::union);
        var inputs = frames.orElseGet(
                        () -> pick("No cameras", "no-cameras", readBack, (row, out) -> {}, CameraEvent.class))
                .keyBy(Admission::keyOf)
                .connect(settled.union(lost).keyBy(AdmissionUpdate::key));
        var admission = new Admission(workflow, parts.stores(), new RecipeStore(), parts.videos(), parts.clock());
        var admitted = step("Admission", "admission", inputs.process(admission), CameraEvent.class);
        DataStream<CatalogRow> refused = admitted.getSideOutput(Admission.REJECTS);
        return frames.isEmpty() ? refused : detect(admitted, parts, detectors).union(refused);
    }

    private static DataStream<CatalogRow> detect(DataStream<CameraEvent> admitted, JobParts parts, int detectors) {
        Workflow workflow = parts.workflow();

        var chunks = step("Partitioner", "partitioner", admitted.forward().process(new Partitioner(workflow)));
        // By chunk and not by camera, so that one camera can use every core unless a filter keeps state.
        var spread = chunks.partitionCustom(new ChunkSpreader(), chunk -> ChunkSpreader.Load.of(chunk, workflow));
        var read = step("DataReader", "data-reader", spread.process(new DataReader(parts.ingest())))
                .setParallelism(detectors);
        List<CollectionSpec> cameras = workflow.collections().stream()
                .filter(CollectionSpec::takesFrames)
                .toList();
        return FilterLines.build(read, parts, cameras, true).union(read.getSideOutput(DataReader.REJECTS));
    }

    private static DataStream<CameraEvent> source(SourceGraph sources, JobParts parts, CollectionSpec collection) {
        // Each kind has its own uid, so that a collection that changes its source never gets the other's position.
        boolean kafka = collection.source() instanceof KafkaSpec;
        return sources.add(
                CameraEvent.class,
                position -> parts.openSource(collection, position),
                (kafka ? "Kafka (" : "Watched folder (") + collection.name() + ")",
                (kafka ? "kafka-" : "folder-")
                        + StoredNames.hash(collection.id().flat()),
                List.of(collection.id()));
    }
}
