package dev.weir.filters.run;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.google.common.collect.Iterables;
import dev.weir.filter.ColumnType;
import dev.weir.filter.Declaration;
import dev.weir.filter.Trait;
import dev.weir.filters.content.BadFrame;
import dev.weir.filters.value.FilterValues;
import dev.weir.model.granule.Blob;
import dev.weir.model.granule.DetectionSummary;
import dev.weir.model.granule.FilterResult;
import dev.weir.model.granule.Granule;
import dev.weir.model.granule.GranuleKey;
import dev.weir.model.naming.StoredNames;
import dev.weir.model.reject.Reject;
import dev.weir.model.reject.RejectCode;
import dev.weir.model.routing.FilterColumns;
import dev.weir.model.vision.Detection;
import dev.weir.model.workflow.FilterGraph;
import dev.weir.model.workflow.FilterNames;
import dev.weir.model.workflow.FilterSpec;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a granule's filters have made of it so far. It passes from each filter to the next, and holds no blob's bytes.
 *
 * @param earlier the results that the catalog has, if the granule is being reprocessed
 * @param results those of this run
 * @param detections all that count by now, by whatever run
 * @param detected whether this run has changed them
 * @param blobs those that this run has put in the spool
 * @param failures the message of each filter that has failed, by its id
 */
public record Findings(
        List<FilterResult> earlier,
        List<FilterResult> results,
        DetectionSummary summary,
        List<Detection> detections,
        boolean detected,
        List<Blob> blobs,
        Map<String, String> failures,
        List<BadFrame> badFrames) {
    public static final Findings NONE = stored(List.of(), DetectionSummary.NONE, List.of());

    public static Findings stored(List<FilterResult> results, DetectionSummary summary, List<Detection> detections) {
        return new Findings(results, List.of(), summary, detections, false, List.of(), Map.of(), List.of());
    }

    /** The result of this filter that counts by now, if it has ever run. */
    public Optional<FilterResult> resultOf(String filterId) {
        return FilterResult.newest(earlier, results).stream()
                .filter(result -> result.filterId().equals(filterId))
                .findFirst();
    }

    /** Whether a filter has found the still or the clip of this name to be no usable footage. */
    public boolean isBad(String frame) {
        return badFrames.stream().anyMatch(bad -> bad.name().equals(frame));
    }

    /** The columns of these filters, as conditions read them. */
    public FilterColumns columnsOf(FilterGraph filters) {
        Map<String, Object> values = new HashMap<>();
        Map<String, String> unknown = new HashMap<>();
        for (FilterSpec filter : filters.filters()) {
            FilterResult result = resultOf(filter.id()).orElse(null);
            Map<String, ColumnType> own = FilterNames.ownColumns(filter.declared());
            if (result == null || result.isMissing()) {
                own.keySet().forEach(name -> unknown.put(filter.id() + "." + name, filter.id()));
                // A granule that is older than filters has these columns, and no result.
                filter.standardColumns().stream()
                        .filter(name -> result != null)
                        .forEach(name -> unknown.put(name, filter.id()));
            } else if (!own.isEmpty()) {
                FilterValues.read(FilterValues.parse(result.columns()), own).forEach((name, value) -> {
                    if (value != null) {
                        values.put(filter.id() + "." + name, forConditions(value));
                    }
                });
            }
        }
        return new FilterColumns(values, unknown);
    }

    /** The rows for the table {@code rejects}, one for each filter that has failed. */
    public List<Reject> rejectsOf(Granule granule, Instant now) {
        String camera = granule.footage() == null ? null : granule.footage().camera();
        return failures.entrySet().stream()
                .map(failure -> rejectOf(
                        failure.getKey(),
                        granule.key(),
                        camera,
                        granule.timeline().beginTime(),
                        failure.getValue(),
                        now))
                .toList();
    }

    /** Without the detections in these frames. */
    public Findings without(List<BadFrame> unusable) {
        // All frames of a clip have the clip's name.
        Map<String, BadFrame> byName = new LinkedHashMap<>();
        Iterables.concat(badFrames, unusable).forEach(bad -> byName.putIfAbsent(bad.name(), bad));
        List<BadFrame> all = List.copyOf(byName.values());
        if (all.size() == badFrames.size()) {
            return this;
        }

        List<Detection> kept = detections.stream()
                .filter(seen -> !detected || !byName.containsKey(seen.frame()))
                .toList();
        return new Findings(
                earlier, results, detected ? counting(summary, kept) : summary, kept, detected, blobs, failures, all);
    }

    /** The same detections, as the granule has them once it is packed. */
    public Findings withDetections(List<Detection> renamed) {
        return new Findings(earlier, results, summary, renamed, detected, blobs, failures, badFrames);
    }

    /** With further results, which change nothing else. */
    public Findings with(List<FilterResult> further) {
        return new Findings(
                earlier, concat(results, further), summary, detections, detected, blobs, failures, badFrames);
    }

    /** With a filter that has no result. {@code message} is null if it did not run. */
    Findings lacking(FilterResult result, @Nullable String message) {
        Map<String, String> more = new TreeMap<>(failures);
        if (message != null) {
            more.put(result.filterId(), message);
        }
        return new Findings(
                earlier, concat(results, List.of(result)), summary, detections, detected, blobs, more, badFrames);
    }

    /** With a filter's result, which takes the place of all that the filter has given before. */
    Findings having(FilterResult result, Declaration declared, List<Detection> found, List<Blob> made) {
        boolean detects = declared.has(Trait.DETECTIONS);
        List<Detection> all = detects
                ? concat(
                        detections.stream()
                                .filter(seen -> !seen.filterId().equals(result.filterId()))
                                .toList(),
                        found)
                : detections;
        JsonNode given = Collections.disjoint(declared.columns().keySet(), FilterNames.STANDARD.keySet())
                ? NullNode.getInstance()
                : FilterValues.parse(result.columns());
        Predicate<String> gives = declared.columns()::containsKey;
        JsonNode people = given.path(FilterNames.HUMAN_PERCENT);
        Double humanPercent = people.isNumber() ? Double.valueOf(people.doubleValue()) : null;
        DetectionSummary seen = new DetectionSummary(
                summary.counts(),
                gives.test(FilterNames.HUMAN_PERCENT) ? humanPercent : summary.humanPercent(),
                gives.test(FilterNames.FRAMES_INFERRED)
                        ? given.path(FilterNames.FRAMES_INFERRED).asInt()
                        : summary.framesInferred(),
                gives.test(FilterNames.FRAMES_REUSED)
                        ? given.path(FilterNames.FRAMES_REUSED).asInt()
                        : summary.framesReused());
        return new Findings(
                earlier,
                concat(results, List.of(result)),
                detects ? counting(seen, all) : seen,
                all,
                detected || detects,
                concat(blobs, made),
                failures,
                badFrames);
    }

    /** Each try of one filter on one revision has the same source and id, and a later time. */
    private static Reject rejectOf(
            String filterId,
            GranuleKey granule,
            @Nullable String camera,
            @Nullable Instant begin,
            String message,
            Instant now) {
        return new Reject(
                granule.collectionId(),
                "filter://" + filterId + "/" + granule.revision() + "/" + granule.granuleId(),
                StoredNames.hash(filterId, granule.flat()),
                1,
                camera,
                begin,
                RejectCode.FILTER_FAILED,
                message,
                now,
                granule.granuleId(),
                null,
                false);
    }

    private static DetectionSummary counting(DetectionSummary summary, List<Detection> detections) {
        Map<String, Integer> counts = new TreeMap<>();
        detections.forEach(seen -> counts.merge(seen.object().label(), 1, Integer::sum));
        return new DetectionSummary(counts, summary.humanPercent(), summary.framesInferred(), summary.framesReused());
    }

    /** A null in a list would fail the whole condition, and NaN only compares as false. */
    private static Object forConditions(Object value) {
        if (value instanceof List<?> items) {
            return items.stream()
                    .map(item -> item == null ? (Object) Double.NaN : forConditions(item))
                    .toList();
        }
        return value instanceof Number number ? (Object) number.doubleValue() : value;
    }

    private static <T> List<T> concat(List<T> items, List<T> more) {
        return Stream.concat(items.stream(), more.stream()).toList();
    }
}
