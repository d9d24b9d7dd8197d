package dev.weir.workflow.running;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.base.CaseFormat;
import com.google.common.collect.Lists;
import dev.weir.model.naming.StoredNames;
import dev.weir.model.units.Durations;
import dev.weir.model.workflow.CameraSpec;
import dev.weir.model.workflow.CollectionSpec;
import dev.weir.model.workflow.FilterGraph;
import dev.weir.model.workflow.FilterSpec;
import dev.weir.model.workflow.Invalidation;
import dev.weir.model.workflow.RolloffSpec;
import dev.weir.model.workflow.Schedule;
import dev.weir.model.workflow.TierSpec;
import dev.weir.model.workflow.Tiering;
import dev.weir.model.workflow.Workflow;
import java.lang.reflect.RecordComponent;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Lists a loaded workflow's settings by name, for a {@link WorkflowRecord}. It walks the records by reflection, so it
 * needs no change for a new setting. It writes out only text that is known to be harmless. It leaves out what looks
 * like a secret, and replaces all other text by a fingerprint that is too short to give it away.
 */
final class WorkflowSettings {
    /** How one machine reaches a service. Another machine may have other addresses and credentials for the same one. */
    private static final Set<String> ACCESS = Set.of("catalog", "s3", "bootstrap", "systemTimezone");

    private static final Pattern SECRET = Pattern.compile("(?i)pass|pwd|secret|token|jaas|key|credential|auth|user");

    /** The components whose text is no secret. */
    private static final Set<String> PLAIN = Set.of(
            "site",
            "link",
            "tier",
            "when",
            "topic",
            "storageClass",
            "conceptId",
            "pathPattern",
            "idPattern",
            "timePattern",
            "className",
            "labels",
            "hosts",
            "retiredCameras",
            "after",
            "entry",
            "blob");

    /** The workflow's keys, where a component has another name. */
    private static final Map<String, String> KEYS = Map.of(
            "operatorWait",
            "wait",
            "capacityBytes",
            "capacity",
            "bytesPerSecond",
            "bandwidth",
            "maxFrameBytes",
            "max_frame_size",
            "maxMemoryBytes",
            "max_memory",
            "className",
            "class",
            "offset",
            "clock_offset");

    private final Map<String, WorkflowRecord.Value> settings = new TreeMap<>();
    private final Path folder;
    private final Path home;

    private WorkflowSettings(Path folder, Path home) {
        this.folder = folder;
        this.home = home;
    }

    static Map<String, WorkflowRecord.Value> of(Workflow workflow, Path file, Path home) {
        WorkflowSettings all = new WorkflowSettings(requireNonNull(file.getParent()), home);
        all.addParts("", workflow, "links", "tiers", "collections", "alarms", "mirror");
        if (!workflow.mirror().isEmpty()) {
            all.put("mirror", "set");
        }
        workflow.links().forEach(link -> all.addSection("links." + link.name(), link));
        all.put("tiers", String.join(", ", Lists.transform(workflow.tiers(), TierSpec::name)));
        workflow.tiers().forEach(tier -> all.addSection("tiers[" + tier.name() + "]", tier));
        all.addParts("alarms.", workflow.alarms(), "collections");
        for (CollectionSpec collection : workflow.collections()) {
            String name = "collections[" + collection.id() + "]";
            all.addSection(name, collection);
            all.add(name + ".granule_invalidations", collection.rolloff().rules(), false);
            all.addParts(name + ".alarms.", workflow.alarms().of(collection.id()));
        }
        return all.settings;
    }

    private void addSection(String name, Record section) {
        put(name, "set");
        addParts(name + ".", section, "name", "version");
    }

    private void addParts(String prefix, Record record, String... except) {
        for (RecordComponent part : record.getClass().getRecordComponents()) {
            String name = part.getName();
            if (!ACCESS.contains(name)
                    && !List.of(except).contains(name)
                    && !(part.getType() == String.class && SECRET.matcher(name).find())) {
                String key = KEYS.getOrDefault(name, CaseFormat.LOWER_CAMEL.to(CaseFormat.LOWER_UNDERSCORE, name));
                add(prefix + key, valueOf(part, record), PLAIN.contains(name));
            }
        }
    }

    private void add(String name, @Nullable Object value, boolean plain) {
        if (value instanceof Tiering policy) {
            put(name, describe(policy));
            add(name + ".transform", policy.plugin(), false);
            add(name + ".transform", policy.filter(), false);
        } else if (value instanceof FilterGraph graph) {
            put(name, graph.ids().toString());
            for (FilterSpec filter : graph.filters()) {
                String key = name + "[" + filter.id() + "]";
                addParts(key + ".", filter, "id", "code", "declaration");
                add(key, filter.code(), false);
            }
        } else if (value instanceof Invalidation rule) {
            put(name, describe(rule));
        } else if (value instanceof Schedule schedule) {
            put(name, describe(schedule));
        } else if (value instanceof RolloffSpec rolloff) {
            put(name + ".state", rolloff.enabled() ? "ENABLED" : "DISABLED");
            addParts(name + ".", rolloff, "rules", "enabled");
        } else if (value instanceof CameraSpec camera && camera.systemTimezone()) {
            addParts(name + ".", camera, "timezone");
        } else if (value instanceof Record record) {
            addParts(name + ".", record);
        } else if (value instanceof List<?> items) {
            for (int index = 0; index < items.size(); index++) {
                add(name + "[" + (index + 1) + "]", items.get(index), plain);
            }
        } else if (value instanceof Map<?, ?> entries) {
            entries.forEach((key, entry) -> {
                if (!(entry instanceof String && SECRET.matcher(key.toString()).find())) {
                    add(name + "." + key, entry, false);
                }
            });
        } else if (value instanceof URI uri) {
            addPlace(name, uri);
        } else if (value != null) {
            put(name, describe(name, value, plain));
        }
    }

    private void addPlace(String name, URI uri) {
        if ("file".equals(uri.getScheme())) {
            Path path = Path.of(uri.getPath());
            List<String> relative = new ArrayList<>(List.of("file:" + folder.relativize(path)));
            if (path.startsWith(home)) {
                relative.add("home:" + home.relativize(path));
            }
            settings.put(name, new WorkflowRecord.Value(path.toString(), relative));
        } else {
            String withoutUser = uri.toString().replaceFirst("//[^/]*@", "//");
            put(name, "s3".equals(uri.getScheme()) ? withoutUser : fingerprint(name, withoutUser));
        }
    }

    private void put(String name, String text) {
        settings.put(name, new WorkflowRecord.Value(text, null));
    }

    private static String describe(String name, Object value, boolean plain) {
        if (value instanceof Duration duration) {
            return exactly(duration);
        }
        if (value instanceof Enum<?> constant) {
            return Ascii.toLowerCase(constant.name());
        }
        boolean harmless = plain
                || value instanceof Number
                || value instanceof Boolean
                || value instanceof Instant
                || value instanceof ZoneId;
        return harmless ? value.toString() : fingerprint(name, value.toString());
    }

    private static String describe(Tiering policy) {
        if (policy.to() == null && !policy.delete()) {
            return "none";
        }
        return "after " + exactly(policy.after())
                + (policy.delete() ? " delete" : " to " + policy.to())
                + (policy.transform() == null ? "" : ", reduced (" + policy.transform() + ")");
    }

    private static String describe(Invalidation rule) {
        if (rule instanceof Invalidation.CrossCollection cross) {
            return rule.type() + " by " + cross.invalidating()
                    + (cross.matchOn() == null ? "" : ", match_on " + cross.matchOn());
        }
        return rule.type() + " after " + exactly(RecordedRules.ageOf(rule));
    }

    private static String describe(Schedule schedule) {
        if (schedule instanceof Schedule.Rate rate) {
            return "rate(" + exactly(rate.every()) + ")";
        }
        if (schedule instanceof Schedule.Cron cron) {
            return "cron(" + cron.expression() + ")";
        }
        return schedule instanceof Schedule.OneTime ? "onetime" : "continuous";
    }

    /** {@link Durations#format} rounds, and would hide a small change. */
    private static String exactly(Duration duration) {
        String rounded = Durations.format(duration.abs());
        return Durations.parse(rounded).equals(duration.abs())
                ? Durations.format(duration)
                : duration.toMillis() % 60_000 == 0 ? duration.toMinutes() + "m" : duration.toMillis() + "ms";
    }

    /** Sixteen bits tell that a value has changed, and fit countless values. */
    private static String fingerprint(String name, String value) {
        return "hidden (" + StoredNames.hash(name, value).substring(0, 4) + ")";
    }

    private static @Nullable Object valueOf(RecordComponent part, Record record) {
        try {
            return part.getAccessor().invoke(record);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot read " + part, e);
        }
    }
}
