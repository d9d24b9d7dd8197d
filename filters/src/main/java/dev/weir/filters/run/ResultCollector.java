package dev.weir.filters.run;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import dev.weir.filter.Declaration;
import dev.weir.filter.FilterFrame;
import dev.weir.filter.FilterOutput;
import dev.weir.filter.FrameObject;
import dev.weir.filter.Trait;
import dev.weir.filters.content.BadFrame;
import dev.weir.filters.value.FilterValues;
import dev.weir.model.granule.FilterResult;
import dev.weir.model.granule.Granule;
import dev.weir.model.reject.RejectCode;
import dev.weir.model.units.Sizes;
import dev.weir.model.vision.DetectedObject;
import dev.weir.model.vision.Detection;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Gathers one filter's results for one granule in memory, so that none counts unless the filter ends well. Each method
 * throws IllegalArgumentException for a result that does not fit the declaration or the limits.
 */
final class ResultCollector implements FilterOutput {
    private static final long MAX_VALUE_CHARS = 16_000_000;
    private static final long MAX_BLOB_BYTES = 64_000_000;
    private static final int MAX_BLOBS = 100;
    private static final int MAX_STATE_BYTES = 4_000_000;
    private static final int MAX_DETECTIONS = 1_000_000;
    private static final int MAX_LABEL = 200;
    private static final Pattern BLOB_NAME = Pattern.compile("[A-Za-z0-9_][A-Za-z0-9_.-]{0,99}");

    final Map<String, byte[]> blobs = new LinkedHashMap<>();
    final List<Detection> detections = new ArrayList<>();
    final List<BadFrame> rejected = new ArrayList<>();
    byte @Nullable [] state;

    private final String filterId;
    private final Declaration declared;
    private final Granule granule;
    private final ObjectNode columns = FilterValues.JSON.createObjectNode();
    private final StringJoiner rows = new StringJoiner(",", "[", "]");
    private long valueChars;

    ResultCollector(String filterId, Declaration declared, Granule granule) {
        this.filterId = filterId;
        this.declared = declared;
        this.granule = granule;
    }

    FilterResult result(String fingerprint) {
        return new FilterResult(filterId, fingerprint, FilterResult.Status.OK, columns.toString(), rows.toString());
    }

    @Override
    public void column(String name, @Nullable Object value) {
        ObjectNode one = FilterValues.write(Collections.singletonMap(name, value), declared.columns(), "column");
        var unused = counted(one);
        columns.setAll(one);
    }

    @Override
    public void row(Map<String, ? extends @Nullable Object> values) {
        checkArgument(!declared.rows().isEmpty(), "it gave a row, and declares no rows");
        rows.add(counted(FilterValues.write(values, declared.rows(), "row column")));
    }

    @Override
    public void blob(String name, byte[] content) {
        checkArgument(
                BLOB_NAME.matcher(name).matches(),
                "a blob's name must have at most 100 letters, digits, dots, hyphens and _, unlike \"%s\"",
                Ascii.truncate(name, 120, "..."));
        blobs.put(name, content);
        checkArgument(
                blobs.size() <= MAX_BLOBS
                        && blobs.values().stream()
                                        .mapToLong(blob -> blob.length)
                                        .sum()
                                <= MAX_BLOB_BYTES,
                "it may give at most %s blobs for a granule, of %s in all",
                MAX_BLOBS,
                Sizes.format(MAX_BLOB_BYTES));
    }

    @Override
    public void detection(FilterFrame frame, FrameObject object) {
        require(Trait.DETECTIONS);
        String label = DetectedObject.labelOf(object.label());
        checkArgument(
                !label.isEmpty() && label.length() <= MAX_LABEL, "a label must have 1 to %s characters", MAX_LABEL);
        checkArgument(
                object.confidence() >= 0 && object.confidence() <= 1,
                "the confidence %s is not from 0 to 1",
                object.confidence());
        checkArgument(
                Float.isFinite(object.x() + object.y() + object.width() + object.height()), "a box is not a number");
        checkArgument(
                detections.size() < MAX_DETECTIONS, "it may give at most %s detections for a granule", MAX_DETECTIONS);
        DetectedObject found =
                new DetectedObject(label, object.confidence(), object.x(), object.y(), object.width(), object.height());
        detections.add(new Detection(
                granule.key(),
                requireNonNull(granule.footage()).camera(),
                frame.name(),
                frame.time(),
                found,
                filterId));
    }

    @Override
    public void rejectFrame(FilterFrame frame, String message) {
        require(Trait.DETECTIONS);
        rejected.add(new BadFrame(frame.name(), RejectCode.DETECTOR_FAILED, Ascii.truncate(message, 1000, "...")));
    }

    @Override
    public void state(byte[] next) {
        require(Trait.STATE);
        checkArgument(
                next.length <= MAX_STATE_BYTES,
                "its state for a camera may have at most %s, and has %s",
                Sizes.format(MAX_STATE_BYTES),
                Sizes.format(next.length));
        state = next;
    }

    @Override
    public void drop(String name) {
        throw new IllegalArgumentException("only a transform can drop or replace a file");
    }

    @Override
    public void replacement(String name, long sizeBytes, InputStream content) {
        drop(name);
    }

    private String counted(ObjectNode values) {
        String json = values.toString();
        valueChars += json.length();
        checkArgument(
                valueChars <= MAX_VALUE_CHARS,
                "its columns and rows for a granule may have at most %s as JSON",
                Sizes.format(MAX_VALUE_CHARS));
        return json;
    }

    private void require(Trait trait) {
        checkArgument(declared.has(trait), "it gave %s, and does not declare that", Ascii.toLowerCase(trait.name()));
    }
}
