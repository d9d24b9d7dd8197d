package dev.weir.catalog.table;

import static java.util.Objects.requireNonNullElse;

import dev.weir.model.granule.DetectionSummary;
import dev.weir.model.granule.FilePart;
import dev.weir.model.granule.Footage;
import dev.weir.model.granule.Granule;
import dev.weir.model.granule.GranuleFlag;
import dev.weir.model.granule.GranuleInput;
import dev.weir.model.granule.Origin;
import dev.weir.model.granule.RoutedGranule;
import dev.weir.model.granule.TimeSource;
import dev.weir.model.granule.Timeline;
import dev.weir.model.notice.ProviderRevision;
import dev.weir.model.notice.RemoteFile;
import dev.weir.model.vision.DetectedObject;
import dev.weir.model.vision.Detection;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.jspecify.annotations.Nullable;

/** Converts granules and detections to and from rows of their tables, for commits and for the read-back. */
public final class GranuleRows {
    private GranuleRows() {}

    public static Record write(Schema schema, RoutedGranule routed, Instant now) {
        Granule granule = routed.granule();
        Timeline timeline = granule.timeline();
        TypedRow row = TypedRow.create(schema, granule.site(), now)
                .set(granule.key())
                .set("begin_time", timeline.beginTime())
                .set("end_time", timeline.endTime())
                .set("produced_at", timeline.producedAt())
                .set("published_at", timeline.publishedAt())
                .set("received_at", timeline.receivedAt())
                .set("saved_at", timeline.savedAt())
                .set("processed_at", timeline.processedAt())
                .set("ingested_at", granule.ingestedAt())
                .set("size_bytes", granule.sizeBytes())
                .set("spool_key", granule.spoolKey())
                .setList("inputs", granule.inputs(), GranuleRows::writeInput)
                .setList("input_files", granule.inputs(), GranuleRows::writeInputFile);
        ResultColumns.write(routed.routing(), granule.blobs(), routed.results(), row);
        Footage footage = granule.footage();
        if (footage != null) {
            row.set("camera", footage.camera())
                    .set("frame_count", footage.frameCount())
                    .set("clock_suspect", footage.clockSuspect());
            ResultColumns.write(footage.summary(), row);
        }
        row.setConstants("flags", footage == null ? List.of() : footage.flags());
        Origin origin = granule.origin();
        // Never null, which PyIceberg would read as empty while other engines do not.
        row.setList("files", origin == null ? List.of() : origin.files(), GranuleRows::writeFile);
        if (origin != null) {
            row.set("source", origin.source())
                    .set("input_id", origin.inputId())
                    .set("content_id", origin.edition().contentId())
                    .set("concept_id", origin.edition().series())
                    .set("cmr_revision", origin.edition().number())
                    .set("replaces_from", origin.replacesFrom());
        }
        return row.record();
    }

    public static RoutedGranule read(Record record) {
        TypedRow row = new TypedRow(record);
        Timeline timeline = new Timeline(
                row.optionalTime("begin_time"),
                row.optionalTime("end_time"),
                row.optionalTime("produced_at"),
                row.optionalTime("published_at"),
                row.time("received_at"),
                row.time("processed_at"),
                row.optionalTime("saved_at"));
        Granule granule = new Granule(
                row.granuleKey(),
                row.text("site"),
                timeline,
                row.optionalText("camera") == null ? null : readFootage(row),
                row.optionalText("input_id") == null ? null : readOrigin(row),
                ResultColumns.readBlobs(row),
                readInputs(row),
                row.text("spool_key"));
        return new RoutedGranule(granule, ResultColumns.readRouting(row), ResultColumns.readResults(row));
    }

    /** {@code resultId} is that of the reprocessing that found it, or null. */
    public static Record write(
            Schema schema, Detection detection, @Nullable String resultId, String site, Instant now) {
        DetectedObject object = detection.object();
        double width = round(object.width(), 10);
        double height = round(object.height(), 10);
        return TypedRow.create(schema, site, now)
                .set(detection.granule())
                .set("camera", detection.camera())
                .set("frame", detection.frame())
                .set("frame_time", detection.frameTime())
                .set("label", object.label())
                .set("confidence", round(object.confidence(), 10_000))
                .set("box_area", round(width * height, 100))
                .set("x", round(object.x(), 10))
                .set("y", round(object.y(), 10))
                .set("width", width)
                .set("height", height)
                .set("filter_id", detection.filterId())
                .set("result_id", resultId)
                .record();
    }

    public static Detection readDetection(Record record) {
        TypedRow row = new TypedRow(record);
        Function<String, Float> number = column -> row.get(column, Double.class).floatValue();
        DetectedObject object = new DetectedObject(
                row.text("label"),
                number.apply("confidence"),
                number.apply("x"),
                number.apply("y"),
                number.apply("width"),
                number.apply("height"));
        return new Detection(
                row.granuleKey(),
                row.text("camera"),
                row.text("frame"),
                row.time("frame_time"),
                object,
                requireNonNullElse(row.optionalText("filter_id"), ""));
    }

    /** The further digits of a widened float are noise, which reads and compresses badly. */
    private static double round(double value, double steps) {
        return Math.round(value * steps) / steps;
    }

    private static void writeInput(GranuleInput input, TypedRow row) {
        row.set("id", input.id())
                .set("source", input.source())
                .set("name", input.name())
                .set("time", input.time())
                .set("time_source", input.timeSource());
    }

    private static void writeInputFile(GranuleInput input, TypedRow row) {
        FilePart part = input.part();
        if (part != null) {
            row.set("size_bytes", part.sizeBytes())
                    .set("modified_at", part.modifiedAt())
                    .set("stamp", part.stamp())
                    .set("piece", part.piece())
                    .set("chunk_millis", part.chunkMillis())
                    .set("last_piece", part.last());
        }
    }

    /** {@code input_files} has an entry for each input, except in rows of format 1. */
    private static List<GranuleInput> readInputs(TypedRow row) {
        List<TypedRow> inputs = row.list("inputs", input -> input);
        List<TypedRow> files = row.list("input_files", file -> file);
        return IntStream.range(0, inputs.size())
                .mapToObj(i -> readInput(inputs.get(i), i < files.size() ? readInputFile(files.get(i)) : null))
                .toList();
    }

    private static @Nullable FilePart readInputFile(TypedRow row) {
        return row.optionalText("stamp") == null
                ? null
                : new FilePart(
                        row.get("size_bytes", Long.class),
                        row.time("modified_at"),
                        row.text("stamp"),
                        row.get("piece", Integer.class),
                        row.get("chunk_millis", Long.class),
                        row.get("last_piece", Boolean.class));
    }

    private static GranuleInput readInput(TypedRow row, @Nullable FilePart part) {
        return new GranuleInput(
                row.text("id"),
                row.text("source"),
                row.text("name"),
                row.time("time"),
                row.constant("time_source", TimeSource.class),
                part);
    }

    private static Footage readFootage(TypedRow row) {
        DetectionSummary seen = ResultColumns.readSummary(row);
        return new Footage(
                row.text("camera"),
                row.get("frame_count", Integer.class),
                seen.framesInferred(),
                seen.counts(),
                seen.humanPercent(),
                row.get("clock_suspect", Boolean.class),
                seen.framesReused(),
                row.constants("flags", GranuleFlag.class));
    }

    private static Origin readOrigin(TypedRow row) {
        ProviderRevision edition = new ProviderRevision(
                row.text("content_id"),
                row.optionalText("concept_id"),
                row.optional("cmr_revision", Integer.class),
                row.optionalTime("published_at"));
        return new Origin(
                row.text("input_id"),
                row.text("source"),
                edition,
                row.time("ingested_at"),
                row.optional("replaces_from", Integer.class),
                row.list("files", GranuleRows::readFile));
    }

    private static void writeFile(RemoteFile file, TypedRow row) {
        row.set("name", file.name())
                .set("uris", file.uris())
                .set("size_bytes", file.sizeBytes())
                .set("checksum_type", file.checksumType())
                .set("checksum", file.checksum());
    }

    private static RemoteFile readFile(TypedRow row) {
        List<?> uris = row.get("uris", List.class);
        return new RemoteFile(
                row.text("name"),
                uris.stream().map(String.class::cast).toList(),
                row.optional("size_bytes", Long.class),
                row.optionalText("checksum_type"),
                row.optionalText("checksum"));
    }

    public static Instant writtenAt(Record record) {
        return new TypedRow(record).time("written_at");
    }
}
