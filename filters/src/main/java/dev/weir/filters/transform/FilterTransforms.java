package dev.weir.filters.transform;

import com.google.common.collect.Iterables;
import com.google.common.io.ByteSource;
import com.google.common.io.MoreFiles;
import dev.weir.filter.FilterInput;
import dev.weir.filter.GranuleFile;
import dev.weir.filter.Trait;
import dev.weir.filters.content.Decoding;
import dev.weir.filters.content.GranuleContent;
import dev.weir.filters.content.ScratchFolders;
import dev.weir.filters.content.SourceFile;
import dev.weir.filters.content.StoredChunk;
import dev.weir.filters.run.FilterLoader;
import dev.weir.filters.run.FilterRunner;
import dev.weir.filters.run.LoadedFilter;
import dev.weir.filters.run.LocalInput;
import dev.weir.filters.worker.FilterFailure;
import dev.weir.filters.worker.WorkerFilter;
import dev.weir.model.camera.PrimaryBlob;
import dev.weir.model.granule.GranuleKey;
import dev.weir.model.lifecycle.TransferOrder;
import dev.weir.model.store.FailureText;
import dev.weir.model.vision.Decoder;
import dev.weir.model.vision.Videos;
import dev.weir.model.vision.VisionFactory;
import dev.weir.model.work.WorkerThreads;
import dev.weir.model.workflow.CollectionSpec;
import dev.weir.model.workflow.FilterProgram;
import dev.weir.model.workflow.Reduction;
import dev.weir.model.workflow.Workflow;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.slf4j.LoggerFactory;

/** Runs the filters that a workflow names as transforms, and keeps their workers between blobs. Threads may share it. */
public final class FilterTransforms implements AutoCloseable {
    private final Workflow workflow;
    private final VisionFactory vision;
    private final Videos videos;
    private final Map<FilterProgram, Queue<LoadedFilter>> idle = new ConcurrentHashMap<>();
    private final ScheduledExecutorService lifeSigns =
            Executors.newSingleThreadScheduledExecutor(WorkerThreads.named("Transform"));
    private volatile boolean closed;

    public FilterTransforms(Workflow workflow, VisionFactory vision, Videos videos) {
        this.workflow = workflow;
        this.vision = vision;
        this.videos = videos;
    }

    /**
     * Writes to {@code result} what takes the place of the order's blob, whose bytes are in {@code original}. A file that the
     * filter neither replaces nor drops stays as it is. This returns only if the replacements have passed their check.
     *
     * @param alive is called every second until this returns
     */
    public void apply(Reduction step, TransferOrder order, Path original, Path result, Runnable alive)
            throws IOException {
        CollectionSpec collection = workflow.collection(order.granule().collectionId())
                .orElseThrow(() -> new IOException(
                        "the workflow has no collection " + order.granule().collectionId()));
        FilterProgram program = workflow.tiers().stream()
                .map(tier -> workflow.tiering(collection.id(), tier.name()).filter())
                .filter(known -> known != null && known.id().equals(step.filter()))
                .findFirst()
                .orElseThrow(() -> new IOException("the workflow has no transform " + step.filter()));
        GranuleContent.Kind kind =
                collection.takesFrames() ? StoredChunk.kindOf(order.blob().name()) : GranuleContent.Kind.FILES;
        Path folder = ScratchFolders.create();
        // The filter's own timeout limits how long this goes on.
        ScheduledFuture<?> signs = lifeSigns.scheduleWithFixedDelay(alive, 1, 1, TimeUnit.SECONDS);
        try (Decoder decoder = vision.decoder();
                StoredChunk chunk = kind == GranuleContent.Kind.FILES
                        ? null
                        : new StoredChunk(order.blob().name(), original, List.of(), order.age())) {
            Decoding decoding = new Decoding(
                    decoder,
                    videos,
                    collection.camera().maxPixels(),
                    collection.camera().detectFps(),
                    false);
            List<SourceFile> files = chunk == null
                    ? List.of(new SourceFile(order.blob().name(), order.age(), () -> Files.newInputStream(original)))
                    : chunk.files();
            try (GranuleContent content = new GranuleContent(kind, files, decoding)) {
                Replacements given = new Replacements(content, folder);
                run(program, new LocalInput(headerOf(order, kind), content, () -> {}), content, given, decoding);
                write(content, given, original, result);
            }
        } catch (FilterFailure failure) {
            LoggerFactory.getLogger(FilterTransforms.class)
                    .warn(
                            "The transform {} failed on {}",
                            program,
                            order.granule().granuleId(),
                            failure);
            throw new IOException(
                    "the original is kept, because " + program + " failed: " + FailureText.describe(failure));
        } finally {
            signs.cancel(false);
            ScratchFolders.delete(folder);
        }
    }

    @Override
    public void close() {
        closed = true;
        lifeSigns.shutdownNow();
        for (Queue<LoadedFilter> workers : idle.values()) {
            for (LoadedFilter worker; (worker = workers.poll()) != null; ) {
                worker.close();
            }
        }
    }

    private void run(
            FilterProgram program, FilterInput input, GranuleContent content, Replacements given, Decoding decoding)
            throws IOException {
        Queue<LoadedFilter> workers = idle.computeIfAbsent(program, first -> new ConcurrentLinkedQueue<>());
        LoadedFilter loaded = workers.poll();
        if (loaded != null && !loaded.isUsable()) {
            loaded.close();
            loaded = null;
        }
        loaded = loaded != null ? loaded : new FilterLoader(vision).load("transform", program);
        try {

            FilterRunner.apply(loaded.filter(), input, given, content);
            if (given.files.isEmpty() && given.dropped.isEmpty()) {
                return;
            }
            if (loaded.declared().has(Trait.CHECK)) {
                check((WorkerFilter) loaded.filter(), content.localFiles(), given);
            } else {
                DecodeCheck.run(content.kind(), given.asFiles(), decoding);
            }
        } finally {
            if (loaded.isUsable() && !closed) {
                workers.add(loaded);
            } else {
                loaded.close();
            }
        }
    }

    /** What is stored must be what was checked, so the check cannot write to the replacements. */
    private static void check(WorkerFilter filter, List<GranuleFile> originals, Replacements given) throws IOException {
        for (Path file : given.files.values()) {
            Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("r--r--r--"));
        }
        try {
            filter.check(
                    originals,
                    originals.stream()
                            .filter(file -> !given.dropped.contains(file.name()))
                            .map(file ->
                                    new GranuleFile(file.name(), given.files.getOrDefault(file.name(), file.path())))
                            .toList());
        } catch (FilterFailure refused) {
            throw new FilterFailure("its check: " + refused.getMessage());
        }
    }

    /** An order knows a chunk's camera only from its id, where the name is cut short and made safe for paths. */
    private static FilterInput.Header headerOf(TransferOrder order, GranuleContent.Kind kind) {
        GranuleKey key = order.granule();
        String camera =
                kind == GranuleContent.Kind.FILES ? null : key.granuleId().replaceFirst("(_[^_]*){2}$", "");
        return new FilterInput.Header(key.collection(), key.version(), key.granuleId(), camera, order.age(), null);
    }

    private static void write(GranuleContent content, Replacements given, Path original, Path result)
            throws IOException {
        if (content.kind() != GranuleContent.Kind.STILLS) {
            Files.copy(Iterables.getFirst(given.files.values(), original), result);
            return;
        }
        try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(result))) {
            TarArchiveOutputStream tar = PrimaryBlob.newTar(out);
            for (SourceFile still : Iterables.filter(content.sources(), file -> !given.dropped.contains(file.name()))) {
                Path replacement = given.files.get(still.name());
                ByteSource bytes =
                        replacement != null ? MoreFiles.asByteSource(replacement) : ByteSource.wrap(readAll(still));
                tar.putArchiveEntry(PrimaryBlob.entry(still.name(), bytes.size(), still.time()));
                bytes.copyTo(tar);
                tar.closeArchiveEntry();
            }
            tar.finish();
        }
    }

    private static byte[] readAll(SourceFile file) throws IOException {
        try (InputStream in = file.bytes().get()) {
            return in.readAllBytes();
        }
    }
}
