package dev.weir.workflow;

import static com.google.common.base.Preconditions.checkArgument;

import dev.weir.filter.Declaration;
import dev.weir.filter.Trait;
import dev.weir.model.workflow.FilterProgram;
import dev.weir.model.workflow.PluginSpec;
import dev.weir.model.workflow.Reduction;
import dev.weir.model.workflow.TierSpec;
import dev.weir.model.workflow.Tiering;
import dev.weir.workflow.WorkflowKey.Group;
import dev.weir.workflow.WorkflowKey.Setting;
import java.time.Duration;
import java.util.Optional;

/** Declares and reads the keys of a tiering policy, which each tier may have and each collection may override. */
record TieringKeys(
        Group group,
        Setting<Duration> after,
        Setting<String> to,
        Setting<Boolean> delete,
        Group transform,
        Setting<Long> maxWidth,
        Setting<Long> quality,
        Setting<Long> keepEvery,
        PluginKeys plugin,
        ProgramKeys program) {

    static TieringKeys declare(KeyList keys, Group group) {
        String path = group.inside();
        Setting<Duration> after = keys.required(
                path + ".after",
                ValueType.duration("0s", "36500d"),
                "How long a granule stays, from its arrival in the tier.");
        Setting<String> to = keys.optional(path + ".to", ValueType.NAME, "The later tier to which it then goes.");
        Setting<Boolean> delete =
                keys.setting(path + ".delete", ValueType.FLAG, "false", "In place of to: whether it then rolls off.");
        String inside = path + ".transform";
        Group transform = keys.group(
                inside, WorkflowKey.Shape.SECTION, "With to: a reduced version replaces the original, for good.");
        Setting<Long> maxWidth = keys.optional(
                inside + ".max_width",
                ValueType.wholeNumber(16, 65_500),
                "Wider frames are scaled down to this many pixels.");
        Setting<Long> quality = keys.optional(
                inside + ".quality",
                ValueType.wholeNumber(1, 100),
                "The quality at which JPEG frames are encoded again. By default, 75 where max_width is set.");
        Setting<Long> keepEvery = keys.setting(
                inside + ".keep_every",
                ValueType.wholeNumber(1, 1_000_000),
                "1",
                "With 5, the first of each five frames is kept.");
        PluginKeys plugin = PluginKeys.declare(
                keys, inside, "Transform or Filter, in place of the three keys above", WorkflowKey.Shape.OPTIONS);
        Setting<String> filterClass =
                keys.optional(inside + ".filter_class", PluginKeys.CLASS, "In place of class: a Filter in the jar.");
        ProgramKeys program = ProgramKeys.declare(keys, inside, plugin.jar(), filterClass, plugin.options());
        return new TieringKeys(group, after, to, delete, transform, maxWidth, quality, keepEvery, plugin, program);
    }

    /** Reads the policy for the tier named {@code from}. {@code satellites} says that it is for satellite granules alone. */
    Tiering read(YamlSection policy, String from, DeclaredNames tiers, boolean satellites) {
        boolean deletes = policy.get(delete);
        boolean deleteIsWrong = policy.has(delete) && policy.find(delete).isEmpty();
        if (policy.has(to) && deletes) {
            policy.report(delete, "does not go with to; a granule either moves on or rolls off");
        } else if (policy.lacks(to) && !deletes && !deleteIsWrong) {
            policy.report(to, "is missing; name a later tier, or write delete: true");
        }
        tiers.check(policy, to);
        Optional<String> target = policy.find(to);
        if (target.filter(name -> tiers.isAtOrBefore(name, from)).isPresent()) {
            policy.report(to, "\"" + policy.written(to) + "\" is not a later tier; granules only move down the list");
        }
        Duration stay = policy.find(after).orElse(Duration.ZERO);
        if (!policy.has(transform)) {
            return new Tiering(stay, target.orElse(null), deletes, null);
        }
        if (policy.lacks(to)) {
            policy.report(transform, "needs to, the tier that takes the reduced version");
        }
        YamlSection section = policy.section(transform);
        if (program.usedIn(section)) {
            section.refuse("does not go with a filter", maxWidth, quality, keepEvery, plugin.className());
            Optional<FilterProgram> filter = program.read(section);
            filter.ifPresent(
                    found -> program.inspect(section, "", found, declared -> requireTransform(declared, satellites)));
            return new Tiering(
                    stay,
                    target.orElse(null),
                    deletes,
                    filter.map(Reduction::by).orElse(null),
                    null,
                    filter.orElse(null));
        }
        section.refuse("goes only with python, command or filter_class", program.settings());
        if (satellites) {
            policy.report(
                    transform,
                    "applies only to frames unless it is a filter, and this collection takes satellite granules");
        }
        if (!plugin.usedIn(section)) {
            return new Tiering(stay, target.orElse(null), deletes, reduction(policy, section));
        }
        Optional<PluginSpec> own = plugin.read(section, maxWidth, quality, keepEvery);
        return new Tiering(
                stay, target.orElse(null), deletes, own.map(Reduction::by).orElse(null), own.orElse(null), null);
    }

    /** For a collection of satellite granules that has the tier's own policy. */
    static void checkForSatellites(TierSpec tier, YamlSection collection) {
        FilterProgram filter = tier.tiering().filter();
        if (filter != null) {
            collection.check(
                    CollectionKeys.NAME,
                    () -> collection
                            .context()
                            .programs()
                            .declarationOf("", filter)
                            .ifPresent(declared -> checkArgument(
                                    declared.has(Trait.CHECK),
                                    "the transform of the tier %s declares no check, which satellite granules need; give it one, or give this collection a tiering of its own for that tier",
                                    tier.name())));
        }
    }

    private static void requireTransform(Declaration declared, boolean satellites) {
        checkArgument(
                declared.has(Trait.REPLACEMENTS), "it does not declare replacement files, so it cannot be a transform");
        checkArgument(
                !satellites || declared.has(Trait.CHECK),
                "it declares no check, and Weir cannot tell by itself whether a satellite's file is good");
    }

    private Reduction reduction(YamlSection policy, YamlSection section) {
        boolean keepsAll = section.lacks(keepEvery) || section.find(keepEvery).equals(Optional.of(1L));
        if (!policy.lacks(to) && section.lacks(maxWidth) && section.lacks(quality) && keepsAll) {
            policy.report(transform, "does nothing; give it max_width, quality, or a keep_every above 1");
        }
        return new Reduction(
                section.find(maxWidth).orElse(0L).intValue(),
                section.find(quality).orElse(0L).intValue(),
                section.get(keepEvery).intValue());
    }
}
