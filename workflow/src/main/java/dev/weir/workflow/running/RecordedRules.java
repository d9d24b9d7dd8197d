package dev.weir.workflow.running;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.weir.model.workflow.CollectionId;
import dev.weir.model.workflow.CollectionSpec;
import dev.weir.model.workflow.Invalidation;
import dev.weir.model.workflow.Reduction;
import dev.weir.model.workflow.RolloffSpec;
import dev.weir.model.workflow.Schedule;
import dev.weir.model.workflow.TierSpec;
import dev.weir.model.workflow.Tiering;
import dev.weir.model.workflow.Workflow;
import dev.weir.workflow.WorkflowLoader;
import dev.weir.workflow.WorkflowText;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The part of a workflow that decides which granules are deleted or reduced, in plain values that can be stored. */
public record RecordedRules(List<String> tiers, List<OfCollection> collections) {
    /** {@code tiering} has the policy that applies to the collection in each tier. */
    record OfCollection(
            String name,
            String version,
            List<Rule> rules,
            boolean enabled,
            long waitMillis,
            int maxShrinkPercent,
            Map<String, Policy> tiering) {}

    /** A rule of age has no {@code invalidating}. */
    record Rule(
            String type,
            long ageMillis,
            @Nullable CollectionId invalidating,
            @Nullable String matchOn) {
        static Rule of(Invalidation rule) {
            return rule instanceof Invalidation.CrossCollection cross
                    ? new Rule(rule.type(), 0, cross.invalidating(), cross.matchOn())
                    : new Rule(rule.type(), ageOf(rule).toMillis(), null, null);
        }

        Invalidation restore() {
            return switch (type) {
                case "science_date" -> new Invalidation.ScienceDate(Duration.ofMillis(ageMillis));
                case "ingest_date" -> new Invalidation.IngestDate(Duration.ofMillis(ageMillis));
                default -> new Invalidation.CrossCollection(requireNonNull(invalidating), matchOn);
            };
        }
    }

    record Policy(
            long afterMillis,
            @Nullable String to,
            boolean delete,
            @Nullable String transform) {
        static Policy of(Tiering policy) {
            Reduction transform = policy.transform();
            return new Policy(
                    policy.after().toMillis(),
                    policy.to(),
                    policy.delete(),
                    transform == null ? null : transform.toString());
        }

        Tiering restore() {
            return new Tiering(
                    Duration.ofMillis(afterMillis),
                    to,
                    delete,
                    transform == null ? null : Reduction.stepsOf(transform).get(0));
        }
    }

    public static RecordedRules of(Workflow workflow) {
        List<String> tiers = workflow.tiers().stream().map(TierSpec::name).toList();
        return new RecordedRules(
                tiers,
                workflow.collections().stream()
                        .map(collection -> new OfCollection(
                                collection.name(),
                                collection.version(),
                                collection.rolloff().rules().stream()
                                        .map(Rule::of)
                                        .toList(),
                                collection.rolloff().enabled(),
                                collection.rolloff().operatorWait().toMillis(),
                                collection.rolloff().maxShrinkPercent(),
                                new TreeMap<>(
                                        Maps.toMap(tiers, tier -> Policy.of(workflow.tiering(collection.id(), tier))))))
                        .toList());
    }

    /** Of a rule of age. */
    public static Duration ageOf(Invalidation rule) {
        return rule instanceof Invalidation.ScienceDate science
                ? science.maximumAge()
                : ((Invalidation.IngestDate) rule).maximumAge();
    }

    /** A workflow with these rules, for a dry run only: all its other settings are defaults that lead nowhere. */
    public Workflow forDryRun() {
        Workflow blank = WorkflowLoader.load(
                WorkflowText.forFolder(Path.of("/no-weir-input")), Path.of("/no-weir-home"), Map.of());
        TierSpec anyTier = blank.firstTier();
        return new Workflow(
                blank.site(),
                blank.catalog(),
                blank.s3(),
                blank.spool(),
                blank.links(),
                tiers.stream()
                        .map(name -> TierSpec.inFolder(name, anyTier.uri(), anyTier.link()))
                        .toList(),
                collections.stream()
                        .map(recorded -> restore(recorded, blank.collections().get(0)))
                        .toList(),
                blank.alarms(),
                blank.mirror(),
                blank.catalogRetention());
    }

    private static CollectionSpec restore(OfCollection recorded, CollectionSpec blank) {
        return new CollectionSpec(
                recorded.name(),
                recorded.version(),
                blank.source(),
                blank.intake(),
                blank.camera(),
                blank.routes(),
                blank.granules(),
                new RolloffSpec(
                        recorded.rules().stream().map(Rule::restore).toList(),
                        new Schedule.Continuous(),
                        recorded.enabled(),
                        Duration.ofMillis(recorded.waitMillis()),
                        recorded.maxShrinkPercent(),
                        null,
                        null),
                Maps.transformValues(recorded.tiering(), Policy::restore),
                null);
    }
}
