package dev.weir.services.report;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import dev.weir.model.units.Durations;
import dev.weir.model.workflow.BuiltInFilter;
import dev.weir.model.workflow.CmrSpec;
import dev.weir.model.workflow.CollectionSpec;
import dev.weir.model.workflow.FilterProgram;
import dev.weir.model.workflow.FilterSpec;
import dev.weir.model.workflow.FolderSpec;
import dev.weir.model.workflow.Invalidation;
import dev.weir.model.workflow.KafkaSpec;
import dev.weir.model.workflow.RolloffSpec;
import dev.weir.model.workflow.Route;
import dev.weir.model.workflow.Schedule;
import dev.weir.model.workflow.SourceSpec;
import dev.weir.model.workflow.Tiering;
import dev.weir.model.workflow.Workflow;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A workflow as it may be shown to anyone who may read the catalog: in words, and with no secret. */
public record WorkflowOutline(String site, List<Collection> collections, List<Tier> tiers) {
    /** {@code takes} is {@code frames}, {@code notices} or {@code either}; {@code tiering} has its policy in each tier that has one. */
    public record Collection(
            String name,
            String version,
            String source,
            String takes,
            boolean referenced,
            List<Step> filters,
            List<Route> routes,
            List<String> rules,
            List<String> tiering,
            String schedule,
            boolean enabled,
            long waitSeconds,
            int maxShrinkPercent) {}

    /** A filter. {@code runs} is the name of a built-in one, or {@code python}, {@code command} or {@code java}. */
    public record Step(
            String id,
            String runs,
            List<String> after,
            @Nullable String when) {}

    /** The first is the one that users read from. */
    public record Tier(String name, String link) {}

    public static WorkflowOutline of(Workflow workflow) {
        return new WorkflowOutline(
                workflow.site(),
                workflow.collections().stream()
                        .map(collection -> of(workflow, collection))
                        .toList(),
                workflow.tiers().stream()
                        .map(tier -> new Tier(tier.name(), tier.link()))
                        .toList());
    }

    private static Collection of(Workflow workflow, CollectionSpec collection) {
        RolloffSpec rolloff = collection.rolloff();
        return new Collection(
                collection.name(),
                collection.version(),
                describe(collection.source()),
                Ascii.toLowerCase(collection.intake().name()),
                collection.granules().reference(),
                Lists.transform(collection.allFilters().filters(), WorkflowOutline::describe),
                collection.takesFrames()
                        ? collection.routes()
                        : collection.granules().routes(),
                rolloff.rules().stream().map(WorkflowOutline::describe).toList(),
                workflow.tiers().stream()
                        .flatMap(tier -> describe(tier.name(), workflow.tiering(collection.id(), tier.name())).stream())
                        .toList(),
                describe(rolloff.schedule()),
                rolloff.enabled(),
                rolloff.operatorWait().toSeconds(),
                rolloff.maxShrinkPercent());
    }

    private static Step describe(FilterSpec filter) {
        Enum<?> runs =
                filter.code() instanceof FilterProgram program ? program.language() : (BuiltInFilter) filter.code();
        return new Step(filter.id(), Ascii.toLowerCase(runs.name()), filter.after(), filter.when());
    }

    private static String describe(SourceSpec source) {
        if (source instanceof FolderSpec folder) {
            return "folder " + Path.of(folder.folder());
        }
        return source instanceof KafkaSpec kafka
                ? "Kafka topic " + kafka.topic()
                : "CMR " + ((CmrSpec) source).conceptId();
    }

    private static String describe(Invalidation rule) {
        if (rule instanceof Invalidation.ScienceDate science) {
            return rule.type() + ": " + Durations.format(science.maximumAge()) + " after its production";
        }
        if (rule instanceof Invalidation.IngestDate ingest) {
            return rule.type() + ": " + Durations.format(ingest.maximumAge()) + " after it was first ingested";
        }
        return rule.type() + ": once " + ((Invalidation.CrossCollection) rule).invalidating()
                + " has a granule with the same begin and end";
    }

    private static Optional<String> describe(String tier, Tiering policy) {
        String after = "after " + Durations.format(policy.after()) + " in " + tier + ": ";
        return policy.delete()
                ? Optional.of(after + "deleted")
                : Optional.ofNullable(policy.to())
                        .map(next -> after + "to " + next
                                + (policy.transform() == null ? "" : ", reduced (" + policy.transform() + ")"));
    }

    private static String describe(Schedule schedule) {
        if (schedule instanceof Schedule.Rate rate) {
            return "every " + Durations.format(rate.every());
        }
        if (schedule instanceof Schedule.Cron cron) {
            return "cron(" + cron.expression() + ")";
        }
        return schedule instanceof Schedule.OneTime ? "only when asked" : "continuous";
    }
}
