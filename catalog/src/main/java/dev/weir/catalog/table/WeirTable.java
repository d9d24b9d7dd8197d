package dev.weir.catalog.table;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;

import java.util.Locale;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/**
 * The four tables of the namespace {@code weir}, with their schemas. Users' catalogs outlive a release, so columns are
 * only ever added, and added ones are optional. Field ids differ between catalogs, so use the schema of the loaded
 * table.
 */
public enum WeirTable {
    GRANULES(new Schema(
            required(1, "collection", text()),
            required(2, "version", text()),
            required(3, "granule_id", text()),
            required(4, "revision", integer()),
            required(5, "site", text()),
            optional(6, "camera", text()),
            optional(7, "begin_time", time()),
            optional(8, "end_time", time()),
            optional(9, "frame_count", integer()),
            optional(10, "counts", Types.MapType.ofRequired(101, 102, text(), integer())),
            optional(11, "human_percent", Types.DoubleType.get()),
            optional(12, "clock_suspect", Types.BooleanType.get()),
            required(13, "priority", integer()),
            required(14, "routed_tier", text()),
            required(15, "route", text()),
            required(16, "size_bytes", Types.LongType.get()),
            required(17, "blobs", blobs(103)),
            required(
                    18,
                    "inputs",
                    listOf(
                            108,
                            required(109, "id", text()),
                            required(110, "source", text()),
                            required(111, "name", text()),
                            required(112, "time", time()),
                            required(113, "time_source", text()))),
            required(19, "spool_key", text()),
            optional(20, "produced_at", time()),
            optional(21, "published_at", time()),
            required(22, "received_at", time()),
            required(23, "processed_at", time()),
            required(24, "written_at", time()),
            required(25, "ingested_at", time()),
            optional(26, "source", text()),
            optional(27, "input_id", text()),
            optional(28, "content_id", text()),
            optional(29, "concept_id", text()),
            optional(30, "cmr_revision", integer()),
            optional(31, "replaces_from", integer()),
            required(
                    32,
                    "files",
                    listOf(
                            114,
                            required(115, "name", text()),
                            required(116, "uris", Types.ListType.ofRequired(120, text())),
                            optional(117, "size_bytes", Types.LongType.get()),
                            optional(118, "checksum_type", text()),
                            optional(119, "checksum", text()))),
            optional(33, "frames_inferred", integer()),
            optional(34, "frames_reused", integer()),
            optional(35, "flags", Types.ListType.ofRequired(121, text())),
            optional(
                    36,
                    "input_files",
                    listOf(
                            122,
                            optional(123, "size_bytes", Types.LongType.get()),
                            optional(124, "modified_at", time()),
                            optional(125, "stamp", text()),
                            optional(126, "piece", integer()),
                            optional(127, "chunk_millis", Types.LongType.get()),
                            optional(128, "last_piece", Types.BooleanType.get()))),
            optional(37, "saved_at", time()),
            optional(38, "blob_routes", blobRoutes(129)),
            optional(39, "filter_results", filterResults(133)))),

    DETECTIONS(new Schema(
            required(1, "collection", text()),
            required(2, "version", text()),
            required(3, "granule_id", text()),
            required(4, "revision", integer()),
            required(5, "site", text()),
            required(6, "camera", text()),
            required(7, "frame", text()),
            required(8, "frame_time", time()),
            required(9, "label", text()),
            required(10, "confidence", Types.DoubleType.get()),
            required(11, "box_area", Types.DoubleType.get()),
            required(12, "x", Types.DoubleType.get()),
            required(13, "y", Types.DoubleType.get()),
            required(14, "width", Types.DoubleType.get()),
            required(15, "height", Types.DoubleType.get()),
            required(16, "written_at", time()),
            optional(17, "filter_id", text()),
            optional(18, "result_id", text()))),

    LEDGER(new Schema(
            required(1, "event_id", text()),
            required(2, "event_time", time()),
            required(3, "event", text()),
            optional(4, "collection", text()),
            optional(5, "version", text()),
            optional(6, "granule_id", text()),
            optional(7, "revision", integer()),
            required(8, "site", text()),
            optional(9, "operation_id", text()),
            optional(10, "blob", text()),
            optional(11, "tier", text()),
            optional(12, "order_id", text()),
            optional(13, "object_key", text()),
            optional(14, "uri", text()),
            optional(15, "started_at", time()),
            optional(16, "attempt", integer()),
            required(17, "actor", text()),
            optional(18, "reason", text()),
            required(19, "written_at", time()),
            optional(20, "rule", text()),
            optional(21, "notice", text()),
            optional(22, "input", text()),
            optional(23, "lease_millis", Types.LongType.get()),
            optional(24, "transform", text()),
            optional(25, "size_bytes", Types.LongType.get()),
            optional(26, "sha256", text()),
            optional(
                    27,
                    "reprocessing",
                    Types.StructType.of(
                            optional(101, "result_id", text()),
                            optional(102, "spool_key", text()),
                            optional(103, "filter_results", filterResults(120)),
                            optional(104, "blobs", blobs(130)),
                            optional(105, "counts", Types.MapType.ofRequired(140, 141, text(), integer())),
                            optional(106, "human_percent", Types.DoubleType.get()),
                            optional(107, "frames_inferred", integer()),
                            optional(108, "frames_reused", integer()),
                            optional(109, "priority", integer()),
                            optional(110, "routed_tier", text()),
                            optional(111, "route", text()),
                            optional(112, "blob_routes", blobRoutes(150)),
                            optional(113, "detections_result_id", text()))))),

    REJECTS(new Schema(
            required(1, "collection", text()),
            required(2, "version", text()),
            required(3, "site", text()),
            required(4, "source", text()),
            required(5, "code", text()),
            required(6, "message", text()),
            required(7, "rejected_at", time()),
            required(8, "input_id", text()),
            required(9, "attempt", integer()),
            optional(10, "camera", text()),
            optional(11, "input_time", time()),
            required(12, "written_at", time()),
            optional(13, "granule_id", text()),
            optional(14, "input", text()),
            required(15, "respond", Types.BooleanType.get())));

    public static final Namespace NAMESPACE = Namespace.of("weir");

    @SuppressWarnings("ImmutableEnumChecker") // A schema caches its indexes and is otherwise immutable.
    private final Schema schema;

    WeirTable(Schema schema) {
        this.schema = schema;
    }

    public Schema schema() {
        return schema;
    }

    public String tableName() {
        return name().toLowerCase(Locale.ROOT);
    }

    public TableIdentifier identifier() {
        return TableIdentifier.of(NAMESPACE, tableName());
    }

    private static Type text() {
        return Types.StringType.get();
    }

    private static Type integer() {
        return Types.IntegerType.get();
    }

    private static Type time() {
        return Types.TimestampType.withZone();
    }

    private static Type blobs(int id) {
        return listOf(
                id,
                required(id + 1, "name", text()),
                required(id + 2, "kind", text()),
                required(id + 3, "size_bytes", Types.LongType.get()),
                required(id + 4, "sha256", text()));
    }

    private static Type blobRoutes(int id) {
        return listOf(
                id,
                required(id + 1, "name", text()),
                required(id + 2, "priority", integer()),
                required(id + 3, "tier", text()));
    }

    private static Type filterResults(int id) {
        return listOf(
                id,
                required(id + 1, "filter_id", text()),
                required(id + 2, "fingerprint", text()),
                required(id + 3, "status", text()),
                optional(id + 4, "column_values", text()),
                optional(id + 5, "row_values", text()));
    }

    private static Type listOf(int elementId, Types.NestedField... fields) {
        return Types.ListType.ofRequired(elementId, Types.StructType.of(fields));
    }
}
