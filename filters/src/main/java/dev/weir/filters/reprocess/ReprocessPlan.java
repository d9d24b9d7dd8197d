package dev.weir.filters.reprocess;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.weir.filter.Trait;
import dev.weir.filters.run.Findings;
import dev.weir.model.granule.DetectionSummary;
import dev.weir.model.granule.FilterResult;
import dev.weir.model.granule.Footage;
import dev.weir.model.reprocess.ReprocessTask;
import dev.weir.model.vision.Detection;
import dev.weir.model.workflow.BuiltInFilter;
import dev.weir.model.workflow.FilterGraph;
import dev.weir.model.workflow.FilterSpec;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Decides which filters run again on a stored granule, and what they begin with. */
public record ReprocessPlan(FilterGraph filters, Findings stored) {
    /**
     * It has the filters that were asked for, and all that come after them, whose results would otherwise rest on old ones.
     * It also has any that those come after, and that have no result yet.
     */
    public static ReprocessPlan of(ReprocessTask task, FilterGraph graph) {
        Footage footage = task.current().granule().footage();
        Findings known = Findings.stored(
                task.current().results(), footage == null ? DetectionSummary.NONE : footage.summary(), List.of());
        FilterGraph asked = graph.from(task.terms().filters());
        Set<String> ids = new HashSet<>(asked.ids());
        asked.filters()
                .forEach(filter -> ids.addAll(graph.before(filter)
                        .only(earlier -> lacksResult(earlier, known))
                        .ids()));

        // The detections of a filter that has gone are taken for those of the one that has come, as when it got another
        // id.
        FilterGraph detectors = graph.with(Trait.DETECTIONS);
        String heir = requireNonNull(Iterables.getFirst(
                detectors
                        .only(filter -> filter.code() instanceof BuiltInFilter
                                && known.resultOf(filter.id()).isEmpty())
                        .ids(),
                ""));
        List<Detection> detections = task.detections().stream()
                .map(seen -> detectors.find(seen.filterId()).isPresent()
                        ? seen
                        : new Detection(
                                seen.granule(), seen.camera(), seen.frame(), seen.frameTime(), seen.object(), heir))
                .filter(seen -> !seen.filterId().isEmpty())
                .toList();
        return new ReprocessPlan(
                graph.only(filter -> ids.contains(filter.id())),
                Findings.stored(known.earlier(), known.summary(), detections).with(ofRemoved(task, graph, known)));
    }

    /** A filter that has left the workflow keeps its good result, or else counts as skipped. Either ends its reject. */
    private static List<FilterResult> ofRemoved(ReprocessTask task, FilterGraph graph, Findings known) {
        return task.terms().filters().stream()
                .filter(id -> graph.find(id).isEmpty())
                .flatMap(id -> known.resultOf(id).stream())
                .map(last -> last.isMissing()
                        ? FilterResult.empty(last.filterId(), last.fingerprint(), FilterResult.Status.SKIPPED)
                        : last)
                .toList();
    }

    /** A granule that is older than filters, or than their present ids, has the built-in ones' columns and no result. */
    private static boolean lacksResult(FilterSpec filter, Findings known) {
        Object column = filter.code() == BuiltInFilter.OBJECT_DETECTOR
                ? known.summary().counts()
                : filter.code() == BuiltInFilter.HUMAN_DETECTOR
                        ? known.summary().humanPercent()
                        : null;
        return known.resultOf(filter.id()).map(FilterResult::isMissing).orElse(column == null);
    }
}
