package dev.weir.filters.reprocess;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Comparators;
import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import dev.weir.filters.content.Decoding;
import dev.weir.filters.content.GranuleContent;
import dev.weir.filters.content.ScratchFolders;
import dev.weir.filters.content.SourceFile;
import dev.weir.filters.content.StoredChunk;
import dev.weir.filters.run.FilterLoader;
import dev.weir.filters.run.FilterRunner;
import dev.weir.filters.run.Findings;
import dev.weir.filters.run.ResultSpool;
import dev.weir.model.catalog.CatalogRow;
import dev.weir.model.catalog.DetectionsFormat;
import dev.weir.model.granule.Blob;
import dev.weir.model.granule.BlobKind;
import dev.weir.model.granule.Granule;
import dev.weir.model.granule.Reprocessing;
import dev.weir.model.granule.Routing;
import dev.weir.model.ledger.EventType;
import dev.weir.model.ledger.LedgerEvent;
import dev.weir.model.ledger.ResultEvent;
import dev.weir.model.lifecycle.GranuleState;
import dev.weir.model.lifecycle.HomeTier;
import dev.weir.model.lifecycle.PlacementRequests;
import dev.weir.model.reprocess.ReprocessTask;
import dev.weir.model.routing.WorkflowRouter;
import dev.weir.model.store.BlobStore;
import dev.weir.model.store.FailureText;
import dev.weir.model.vision.Decoder;
import dev.weir.model.vision.Detection;
import dev.weir.model.vision.Videos;
import dev.weir.model.vision.VisionFactory;
import dev.weir.model.workflow.CollectionId;
import dev.weir.model.workflow.CollectionSpec;
import dev.weir.model.workflow.FilterGraph;
import dev.weir.model.workflow.FilterSpec;
import dev.weir.model.workflow.Workflow;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Carries out one operation's requests, a granule at a time, with filters of its own. One thread uses and closes it. */
public final class GranuleReprocessor implements Closeable {
    /** What all reprocessors of a job share. {@code progress} is called again and again while one works. */
    public record Parts(
            Workflow workflow,
            BlobStore spool,
            StoredBlobs blobs,
            VisionFactory vision,
            Videos videos,
            DetectionsFormat detectionsFormat,
            InstantSource clock,
            Runnable progress) {}

    private final Parts parts;
    private final String operationId;
    private final Decoder decoder;
    private final com.google.common.collect.Table<CollectionId, String, FilterRunner> runners = HashBasedTable.create();
    private final WorkflowRouter router;

    public GranuleReprocessor(Parts parts, String operationId) {
        this.parts = parts;
        this.operationId = operationId;
        decoder = parts.vision().decoder();
        router = new WorkflowRouter(parts.workflow());
    }

    /**
     * Returns the rows that answer the request, in the order in which they are to be committed. There are none if the
     * request was {@code cancelled} meanwhile.
     *
     * @throws StoredBlobs.NotYet if the granule cannot be read now. Nothing has been done then.
     */
    public List<CatalogRow> run(ReprocessTask task, BooleanSupplier cancelled) throws IOException {
        Granule granule = task.current().granule();
        CollectionSpec collection =
                parts.workflow().collection(granule.key().collectionId()).orElse(null);
        GranuleState state = task.state();
        if (state == null || !state.key().equals(granule.key())) {
            return refusal(granule, "it was rolled off or replaced first");
        }
        if (collection == null) {
            return refusal(
                    granule,
                    "the job's workflow has no collection " + granule.key().collectionId());
        }
        FilterGraph graph = collection.filtersOf(granule.footage() != null);
        ReprocessPlan plan = ReprocessPlan.of(task, graph);
        for (String id : task.terms().filters()) {
            if (graph.find(id).isEmpty() && plan.stored().resultOf(id).isEmpty()) {
                return refusal(
                        granule,
                        "the job's workflow has no filter " + id
                                + " for it. A new filter takes effect when the job next starts");
            }
        }
        String resultId = Reprocessing.newId();
        Path folder = ScratchFolders.create();
        try {
            ResultSpool spool = new ResultSpool(
                    parts.spool(), granule, operationId, resultId, name -> storedBlob(granule, state, name, folder));
            Set<String> renditions = new TreeSet<>();
            Findings findings = plan.filters().isEmpty()
                    ? plan.stored()
                    : filter(granule, collection, plan, spool, download(granule, state, folder, renditions));
            if (cancelled.getAsBoolean()) {
                spool.discard(findings.blobs());
                return List.of();
            }
            renditions.remove("");
            return answer(
                    task,
                    findings,
                    spool,
                    resultId,
                    renditions.isEmpty() ? null : "from a reduced version (" + String.join(", ", renditions) + ")");
        } catch (StoredBlobs.Unreadable lost) {
            return refusal(granule, FailureText.describe(lost));
        } finally {
            ScratchFolders.delete(folder);
        }
    }

    @Override
    public void close() {
        runners.values().forEach(FilterRunner::close);
        decoder.close();
    }

    /** The local copy of each primary blob, by its name. */
    private Map<String, Path> download(Granule granule, GranuleState state, Path folder, Set<String> renditions)
            throws IOException {
        Map<String, Path> files = new LinkedHashMap<>();
        for (Blob blob : Iterables.filter(granule.blobs(), each -> each.kind() == BlobKind.PRIMARY)) {
            Path file = folder.resolve(String.valueOf(files.size()));
            renditions.add(parts.blobs().download(state, blob, file));
            files.put(blob.name(), file);
        }
        if (files.isEmpty()) {
            throw new StoredBlobs.Unreadable("it is referenced, and has no blobs");
        }
        return files;
    }

    private Findings filter(
            Granule granule,
            CollectionSpec collection,
            ReprocessPlan plan,
            ResultSpool spool,
            Map<String, Path> primaries)
            throws IOException {
        Map.Entry<String, Path> first = primaries.entrySet().iterator().next();
        Instant begin = requireNonNullElse(
                granule.timeline().beginTime(), granule.timeline().receivedAt());
        List<SourceFile> files = primaries.entrySet().stream()
                .map(file -> new SourceFile(file.getKey(), begin, () -> Files.newInputStream(file.getValue())))
                .toList();
        Decoding decoding = Decoding.of(decoder, parts.videos(), collection);
        try (StoredChunk chunk = granule.footage() == null
                        ? null
                        : new StoredChunk(first.getKey(), first.getValue(), granule.inputs(), begin);
                GranuleContent content = chunk == null
                        ? new GranuleContent(GranuleContent.Kind.FILES, files, decoding)
                        : new GranuleContent(StoredChunk.kindOf(first.getKey()), chunk.files(), decoding)) {
            Findings findings = plan.stored();
            for (FilterSpec filter : plan.filters().filters()) {
                findings = runners.row(collection.id())
                        .computeIfAbsent(
                                filter.id(),
                                id -> new FilterRunner(
                                        filter, collection, new FilterLoader(parts.vision()), parts.progress()))
                        .run(granule, content, findings, spool);
            }
            return findings;
        }
    }

    private List<CatalogRow> answer(
            ReprocessTask task, Findings findings, ResultSpool spool, String resultId, @Nullable String note)
            throws IOException {
        Granule granule = task.current().granule();
        // The latest results count, whatever the clocks say.
        Instant now = Comparators.max(parts.clock().instant(), task.madeAt().plusMillis(1));
        List<Blob> blobs = new ArrayList<>(findings.blobs());
        List<Detection> detections = findings.detected() ? findings.detections() : List.of();
        if (findings.detected() && granule.footage() != null) {
            byte[] parquet = parts.detectionsFormat().encode(detections, granule.site(), now);
            blobs.add(spool.put(Blob.DETECTIONS, BlobKind.DERIVED, out -> out.write(parquet)));
        }
        Routing before = task.current().routing();
        Routing routing = task.terms().reroute()
                ? router.route(granule.with(findings.summary(), blobs), findings::columnsOf)
                : before;
        List<CatalogRow> rows = new ArrayList<>();
        if (!routing.tier().equals(before.tier())) {
            GranuleState state = requireNonNull(task.state());
            HomeTier home = HomeTier.of(requireNonNull(state.facts()), state.placement());
            // It asks for no rendition, so it takes the best copy, and revives no earlier order to reduce that.

            rows.add(CatalogRow.of(
                    new PlacementRequests.Demotion(home.since(), routing.tier(), "", PlacementRequests.Demotion.ROUTE)
                            .event(granule.key(), now, routing.reason())));
        }
        Reprocessing made = new Reprocessing(
                resultId,
                findings.results(),
                blobs,
                findings.summary(),
                routing,
                findings.detected() ? resultId : task.detectionsId());
        String reason = findings.failures().values().stream()
                .flatMap(String::lines)
                .findFirst()
                .orElse(note);
        rows.add(CatalogRow.of(
                ResultEvent.of(operationId, granule, made, now, reason), detections, findings.rejectsOf(granule, now)));
        return rows;
    }

    /** A filter that asks for a blob which cannot be read now fails, since the filters before it cannot be undone. */
    private Optional<InputStream> storedBlob(Granule granule, GranuleState state, String plainName, Path folder)
            throws IOException {
        Optional<Blob> newest = Streams.findLast(
                granule.blobs().stream().filter(blob -> blob.plainName().equals(plainName)));
        if (newest.isEmpty()) {
            return Optional.empty();
        }
        Path file = Files.createTempFile(folder, null, null);
        var unused = parts.blobs().download(state, newest.get(), file);
        return Optional.of(Files.newInputStream(file));
    }

    private List<CatalogRow> refusal(Granule granule, String cause) {
        return List.of(CatalogRow.of(LedgerEvent.ofGranule(
                EventType.REQUEST_FAILED,
                operationId,
                granule.key(),
                LedgerEvent.JOB,
                parts.clock().instant(),
                cause)));
    }
}
