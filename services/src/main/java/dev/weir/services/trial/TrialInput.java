package dev.weir.services.trial;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.io.MoreFiles;
import dev.weir.connectors.folder.watch.InputKind;
import dev.weir.filters.content.GranuleContent;
import dev.weir.filters.content.SourceFile;
import dev.weir.model.granule.Blob;
import dev.weir.model.granule.BlobKind;
import dev.weir.model.granule.Footage;
import dev.weir.model.granule.Granule;
import dev.weir.model.granule.GranuleKey;
import dev.weir.model.granule.Timeline;
import dev.weir.model.reject.BadInputException;
import dev.weir.model.vision.Decoder;
import dev.weir.model.workflow.CameraSpec;
import dev.weir.model.workflow.CollectionSpec;
import dev.weir.services.RequestFailure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;

/** The files that a user names for a {@link FilterTrial}, as one granule. Each has the time at which it was last written. */
record TrialInput(GranuleContent.Kind kind, List<SourceFile> files, long sizeBytes) {
    static TrialInput of(List<Path> paths, CollectionSpec collection, Decoder decoder) throws IOException {
        List<Path> all = new ArrayList<>();
        for (Path path : paths) {
            if (!Files.exists(path)) {
                throw RequestFailure.usage(
                        "There is no file " + path.toAbsolutePath().normalize());
            }
            all.addAll(
                    Files.isDirectory(path)
                            ? MoreFiles.listFiles(path).stream()
                                    .filter(file -> Files.isRegularFile(file)
                                            && !file.getFileName().toString().startsWith("."))
                                    .sorted()
                                    .toList()
                            : List.of(path));
        }
        GranuleContent.Kind kind = kindOf(all, collection);
        List<SourceFile> files = new ArrayList<>();
        long bytes = 0;
        for (Path file : all) {
            bytes += Files.size(file);
            if (kind == GranuleContent.Kind.STILLS) {
                inspect(file, collection.camera(), decoder);
            }
            files.add(new SourceFile(
                    file.getFileName().toString(),
                    Files.getLastModifiedTime(file).toInstant().truncatedTo(ChronoUnit.MILLIS),
                    () -> Files.newInputStream(file)));
        }
        return new TrialInput(kind, files, bytes);
    }

    Granule granule(CollectionSpec collection, String site) {
        Instant now = Instant.now();
        Instant end = requireNonNull(Iterables.getLast(files)).time();
        Footage footage = kind == GranuleContent.Kind.FILES
                ? null
                : new Footage("camera", files.size(), 0, null, null, false, 0, List.of());
        GranuleKey key = new GranuleKey(
                collection.name(),
                collection.version(),
                MoreFiles.getNameWithoutExtension(Path.of(files.get(0).name())),
                1);
        return new Granule(
                key,
                site,
                new Timeline(files.get(0).time(), end, end, null, now, now),
                footage,
                null,
                List.of(new Blob("", BlobKind.PRIMARY, sizeBytes, "")),
                List.of(),
                "trial");
    }

    private static GranuleContent.Kind kindOf(List<Path> files, CollectionSpec collection) {
        if (files.isEmpty()) {
            throw RequestFailure.usage("That folder has no files of its own. Name one camera's folder, or files.");
        }
        if (collection.takesFrames() && files.stream().anyMatch(InputKind::isVideo)) {
            if (files.size() > 1) {
                throw RequestFailure.usage(
                        "A granule has only one video, and nothing beside it. Name that file alone.");
            }
            return GranuleContent.Kind.CLIP;
        }
        boolean stills = collection.takesFrames()
                && (!collection.takesNotices()
                        || files.stream().anyMatch(file -> InputKind.of(file) == InputKind.STILL));
        return stills ? GranuleContent.Kind.STILLS : GranuleContent.Kind.FILES;
    }

    private static void inspect(Path still, CameraSpec camera, Decoder decoder) throws IOException {
        if (Files.size(still) > camera.maxFrameBytes()) {
            throw RequestFailure.usage(still + " is larger than camera.max_frame_size.");
        }
        try {
            decoder.inspect(Files.readAllBytes(still), camera.maxPixels());
        } catch (BadInputException bad) {
            throw RequestFailure.usage(still + ": " + bad.getMessage());
        }
    }
}
