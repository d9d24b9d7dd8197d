package dev.weir.services.trial;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.google.common.base.Ascii;
import com.google.common.base.Joiner;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.io.MoreFiles;
import dev.weir.filter.Declaration;
import dev.weir.filters.content.Decoding;
import dev.weir.filters.content.GranuleContent;
import dev.weir.filters.content.ScratchFolders;
import dev.weir.filters.run.FilterLoader;
import dev.weir.filters.run.FilterRunner;
import dev.weir.filters.run.Findings;
import dev.weir.filters.run.ResultSpool;
import dev.weir.filters.value.FilterValues;
import dev.weir.model.granule.Blob;
import dev.weir.model.granule.FilterResult;
import dev.weir.model.granule.Granule;
import dev.weir.model.store.BlobStore;
import dev.weir.model.store.SpoolLayout;
import dev.weir.model.vision.Decoder;
import dev.weir.model.vision.DetectedObject;
import dev.weir.model.workflow.CollectionSpec;
import dev.weir.model.workflow.FilterSpec;
import dev.weir.model.workflow.Workflow;
import dev.weir.services.RequestFailure;
import dev.weir.services.check.WorkflowVision;
import dev.weir.services.select.CollectionName;
import dev.weir.storage.folder.FolderStore;
import dev.weir.vision.video.FfmpegVideos;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs one filter on files as if they were a granule, with the job's own runner. It touches no catalog and no store. */
public record FilterTrial(Workflow workflow, CollectionSpec collection, FilterSpec filter) {
    /**
     * What the filter gave.
     *
     * @param status {@code ok}, {@code skipped}, {@code failed} or {@code blocked}
     * @param error why it has no result, with the traceback
     * @param unreadable the stills that were left out, each with the cause
     */
    public record Outcome(
            String filter,
            String status,
            String fingerprint,
            Map<String, @Nullable Object> columns,
            List<Map<String, @Nullable Object>> rows,
            List<Found> detections,
            List<Made> blobs,
            List<String> unreadable,
            @Nullable String error) {}

    /** An object in a frame. */
    public record Found(
            String frame, Instant time, @JsonUnwrapped DetectedObject object) {}

    /** A blob, and the file that it was written to, if it was. */
    public record Made(
            String name, long sizeBytes, @Nullable String file) {}

    public static FilterTrial of(Workflow workflow, CollectionName named, String id) {
        List<CollectionSpec> among = named.text().isEmpty() ? workflow.collections() : List.of(named.in(workflow));
        List<CollectionSpec> having = among.stream()
                .filter(collection -> collection.allFilters().find(id).isPresent())
                .toList();
        if (having.isEmpty()) {
            List<String> ids = among.stream()
                    .flatMap(collection -> collection.allFilters().ids().stream())
                    .distinct()
                    .toList();
            throw RequestFailure.usage(
                    "There is no filter " + id + (ids.isEmpty() ? "." : ". The ids are: " + String.join(", ", ids)));
        }
        if (having.size() > 1) {
            throw RequestFailure.usage("Several collections have a filter " + id + ". Choose with --collection: "
                    + Joiner.on(", ").join(Lists.transform(having, CollectionSpec::id)));
        }
        return new FilterTrial(
                workflow, having.get(0), having.get(0).allFilters().find(id).orElseThrow());
    }

    /** Blobs are kept only if there is a {@code blobFolder}. {@code log} takes each line that a filter prints. */
    public Outcome run(List<Path> paths, @Nullable Path blobFolder, Consumer<String> log) throws IOException {
        WorkflowVision vision = new WorkflowVision(workflow);
        Path scratch = ScratchFolders.create();
        FolderStore.create(scratch);
        try (Decoder decoder = vision.decoder();
                BlobStore spool = new FolderStore(scratch, workflow.site(), Instant.EPOCH)) {
            TrialInput input = TrialInput.of(paths, collection, decoder);
            Granule granule = input.granule(collection, workflow.site());
            try (GranuleContent content = new GranuleContent(
                    input.kind(), input.files(), Decoding.of(decoder, new FfmpegVideos(), collection))) {
                Findings findings = Findings.NONE;
                for (FilterSpec earlier : collection.allFilters().before(filter).filters()) {
                    findings = run(earlier, new FilterLoader(vision, log), granule, content, findings, spool);
                }
                int earlierBlobs = findings.blobs().size();
                findings = run(filter, new FilterLoader(vision, log), granule, content, findings, spool);
                List<Made> blobs = new ArrayList<>();
                for (Blob blob : Iterables.skip(findings.blobs(), earlierBlobs)) {
                    blobs.add(new Made(
                            blob.name(),
                            blob.sizeBytes(),
                            blobFolder == null
                                    ? null
                                    : write(spool, granule, blob, blobFolder).toString()));
                }
                return outcome(findings, blobs);
            }
        } finally {
            ScratchFolders.delete(scratch);
        }
    }

    private Findings run(
            FilterSpec step,
            FilterLoader loader,
            Granule granule,
            GranuleContent content,
            Findings sofar,
            BlobStore spool)
            throws IOException {
        try (FilterRunner runner = new FilterRunner(step, collection, loader, () -> {})) {
            return runner.run(granule, content, sofar, new ResultSpool(spool, granule));
        }
    }

    private Outcome outcome(Findings findings, List<Made> blobs) {
        List<String> unreadable = findings.badFrames().stream()
                .map(bad -> bad.name() + ": " + bad.message())
                .toList();
        FilterResult result = findings.resultOf(filter.id())
                .orElseThrow(() -> RequestFailure.failed("No frame can be read. " + String.join(" ", unreadable)));
        Declaration types = result.status() == FilterResult.Status.OK ? filter.declared() : Declaration.EMPTY;
        return new Outcome(
                filter.id(),
                Ascii.toLowerCase(result.status().name()),
                result.fingerprint(),
                FilterValues.read(FilterValues.parse(result.columns()), types.columns()),
                FilterValues.readRows(FilterValues.parse(result.rows()), types.rows()),
                findings.detections().stream()
                        .filter(seen -> seen.filterId().equals(filter.id()))
                        .map(seen -> new Found(seen.frame(), seen.frameTime(), seen.object()))
                        .toList(),
                blobs,
                unreadable,
                result.isMissing() ? String.join("\n", findings.failures().values()) : null);
    }

    private static Path write(BlobStore spool, Granule granule, Blob blob, Path folder) throws IOException {
        Path file = folder.resolve(blob.name());
        MoreFiles.createParentDirectories(file);
        try (InputStream in = spool.open(SpoolLayout.blob(granule.spoolKey(), blob.name()))) {
            Files.copy(in, file, StandardCopyOption.REPLACE_EXISTING);
        }
        return file;
    }
}
