package dev.weir.catalog.table;

import static java.util.Objects.requireNonNullElse;

import dev.weir.model.granule.Blob;
import dev.weir.model.granule.BlobKind;
import dev.weir.model.granule.DetectionSummary;
import dev.weir.model.granule.FilterResult;
import dev.weir.model.granule.Reprocessing;
import dev.weir.model.granule.Routing;
import dev.weir.model.workflow.BlobRoute;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.TypeUtil;

/** Converts the columns that a row of {@code granules} and the ledger's struct {@code reprocessing} have in common. */
public final class ResultColumns {
    private static final Pattern VALUES = Pattern.compile(".*\\.(column|row)_values");

    private ResultColumns() {}

    /** The schema without the values of filters' results, which can be most of a table's bytes. */
    public static Schema withoutValues(Schema schema) {
        Set<Integer> wanted = new HashSet<>();
        TypeUtil.indexById(schema.asStruct()).forEach((id, field) -> {
            if (field.type().isPrimitiveType()
                    && !VALUES.matcher(schema.findColumnName(id)).matches()) {
                wanted.add(id);
            }
        });
        return TypeUtil.select(schema, wanted);
    }

    static void write(Reprocessing made, TypedRow row) {
        row.set("result_id", made.id()).set("detections_result_id", made.detectionsId());
        write(made.summary(), row);
        write(made.routing(), made.blobs(), made.results(), row);
    }

    static Reprocessing readReprocessing(TypedRow row) {
        return new Reprocessing(
                row.text("result_id"),
                readResults(row),
                readBlobs(row),
                readSummary(row),
                readRouting(row),
                row.optionalText("detections_result_id"));
    }

    static void write(Routing routing, List<Blob> blobs, List<FilterResult> results, TypedRow row) {
        row.set("priority", routing.priority())
                .set("routed_tier", routing.tier())
                .set("route", routing.reason())
                .setList(
                        "blob_routes",
                        routing.blobs(),
                        (route, item) -> item.set("name", route.blob())
                                .set("priority", route.priority())
                                .set("tier", route.tier()))
                .setList(
                        "blobs",
                        blobs,
                        (blob, item) -> item.set("name", blob.name())
                                .set("kind", blob.kind())
                                .set("size_bytes", blob.sizeBytes())
                                .set("sha256", blob.sha256()))
                .setList(
                        "filter_results",
                        results,
                        (result, item) -> item.set("filter_id", result.filterId())
                                .set("fingerprint", result.fingerprint())
                                .set("status", result.status())
                                .set("column_values", result.columns())
                                .set("row_values", result.rows()));
    }

    static void write(DetectionSummary summary, TypedRow row) {
        row.set("counts", summary.counts())
                .set("human_percent", summary.humanPercent())
                .set("frames_inferred", summary.framesInferred())
                .set("frames_reused", summary.framesReused());
    }

    static Routing readRouting(TypedRow row) {
        return new Routing(
                row.get("priority", Integer.class),
                row.text("routed_tier"),
                row.text("route"),
                row.list(
                        "blob_routes",
                        item -> new BlobRoute(
                                item.text("name"), item.get("priority", Integer.class), item.text("tier"))));
    }

    static List<Blob> readBlobs(TypedRow row) {
        return row.list(
                "blobs",
                item -> new Blob(
                        item.text("name"),
                        item.constant("kind", BlobKind.class),
                        item.get("size_bytes", Long.class),
                        item.text("sha256")));
    }

    static List<FilterResult> readResults(TypedRow row) {
        return row.list(
                "filter_results",
                item -> new FilterResult(
                        item.text("filter_id"),
                        item.text("fingerprint"),
                        item.constant("status", FilterResult.Status.class),
                        requireNonNullElse(item.optionalText("column_values"), "{}"),
                        requireNonNullElse(item.optionalText("row_values"), "[]")));
    }

    static DetectionSummary readSummary(TypedRow row) {
        Map<?, ?> stored = row.optional("counts", Map.class);
        Map<String, Integer> counts = new TreeMap<>();
        if (stored != null) {
            stored.forEach((label, count) -> counts.put((String) label, (Integer) count));
        }
        return new DetectionSummary(
                stored == null ? null : counts,
                row.optional("human_percent", Double.class),
                row.get("frames_inferred", Integer.class),
                row.get("frames_reused", Integer.class));
    }
}
