package dev.weir.workflow;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import dev.weir.workflow.WorkflowKey.Group;
import dev.weir.workflow.WorkflowKey.Setting;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One mapping of the file, read by typed keys. A bad value is reported to {@link ProblemList} and then counts as absent,
 * so that reading goes on and finds the other problems.
 */
final class YamlSection {
    private final String path;
    private final YamlValue.Mapping mapping;
    private final ParseContext context;
    private final ProblemList problems;
    private boolean wellFormed;

    private YamlSection(String path, YamlValue.Mapping mapping, ParseContext context, ProblemList problems) {
        this.path = path;
        this.mapping = mapping;
        this.context = context;
        this.problems = problems;
    }

    static YamlSection root(YamlValue document, ParseContext context, ProblemList problems) {
        return new YamlSection("", new YamlValue.Mapping(1, Map.of()), context, problems).open("", document);
    }

    boolean has(WorkflowKey key) {
        return raw(key) != null;
    }

    /** Whether the key has one value, and no list. */
    boolean isSingle(WorkflowKey key) {
        return raw(key) instanceof YamlValue.Scalar;
    }

    boolean isList(WorkflowKey key) {
        return raw(key) instanceof YamlValue.Sequence;
    }

    ParseContext context() {
        return context;
    }

    /** Whether the key is missing from a mapping that has no other fault to explain that, such as a misspelt key. */
    boolean lacks(WorkflowKey key) {
        return wellFormed
                && !has(key)
                && mapping.entries().keySet().stream()
                        .allMatch(name -> WorkflowKeys.within(path).stream()
                                .anyMatch(known -> known.name().equals(name)));
    }

    /** The value, else the key's default. */
    <T> T get(Setting<T> key) {
        return find(key).orElseGet(() -> key.kind().parser().apply(requireNonNull(key.fallback()), context));
    }

    /** The value, if the file has a valid one. */
    <T> Optional<T> find(Setting<T> key) {
        YamlValue value = raw(key);
        if (value instanceof YamlValue.Scalar scalar && scalar.written().isEmpty()) {
            value = new YamlValue.Empty(scalar.line());
        }
        return value == null ? Optional.empty() : parse(key.path(), key.kind(), value);
    }

    YamlSection section(Group key) {
        return open(key.inside(), raw(key));
    }

    /** Empty where the key is absent, has no value, or says none. */
    Optional<YamlSection> sectionOrNone(Group key) {
        YamlValue value = raw(key);
        return value == null || value instanceof YamlValue.Empty ? Optional.empty() : openUnlessNone(key, value);
    }

    Map<String, Optional<YamlSection>> namedOrNone(Group key) {
        Map<String, Optional<YamlSection>> sections = new LinkedHashMap<>();
        entries(key.path(), raw(key)).forEach((name, value) -> sections.put(name, openUnlessNone(key, value)));
        return sections;
    }

    List<YamlSection> list(Group key) {
        YamlValue value = raw(key);
        if (value instanceof YamlValue.Sequence sequence
                && (!sequence.items().isEmpty() || key.shape() == WorkflowKey.Shape.LIST_OR_EMPTY)) {
            return sequence.items().stream()
                    .map(item -> open(key.inside(), item))
                    .toList();
        }
        if (value instanceof YamlValue.Scalar || value instanceof YamlValue.Mapping) {
            report(key, "must be a list: start each item with \"- \"");
        } else if (value instanceof YamlValue.Sequence || (value != null && key.required())) {
            report(key, "needs at least one item");
        }
        return List.of();
    }

    Map<String, YamlSection> named(Group key) {
        Map<String, YamlSection> sections = new LinkedHashMap<>();
        entries(key.path(), raw(key)).forEach((name, value) -> sections.put(name, open(key.inside(), value)));
        return sections;
    }

    /** A list of single values. One value alone counts as a list of it. */
    <T> List<T> values(Group key, ValueType<T> kind) {
        YamlValue value = raw(key);
        if (value == null || value instanceof YamlValue.Empty) {
            return List.of();
        }
        List<YamlValue> items = value instanceof YamlValue.Sequence sequence ? sequence.items() : List.of(value);
        return items.stream()
                .flatMap(item -> parse(key.path(), kind, item).stream())
                .toList();
    }

    Map<String, String> properties(Group key) {
        return properties(key, Map.of());
    }

    /** Those that have no kind of their own are text. */
    Map<String, String> properties(Group key, Map<String, ValueType<String>> kinds) {
        Map<String, String> properties = new LinkedHashMap<>();
        entries(key.path(), raw(key)).forEach((name, value) -> {
            if (value instanceof YamlValue.Mapping) {
                problems.add(value.line(), key.path() + ": write nested properties with dots, as in " + name + ".key");
            } else if (value instanceof YamlValue.Empty && name.contains(":")) {
                problems.add(value.line(), key.path() + ": a key needs a space after its colon");
            } else {
                parse(key.path() + "." + name, kinds.getOrDefault(name, ValueType.TEXT), value)
                        .ifPresent(text -> properties.put(name, text));
            }
        });
        return properties;
    }

    /** A map of any values, as a JSON object. */
    String json(Group key) {
        YamlValue all = new YamlValue.Mapping(line(), entries(key.path(), raw(key)));
        return OptionsJson.of(
                        all, scalar -> parse(key.path(), ValueType.TEXT, scalar).orElse(""))
                .toString();
    }

    /** Runs a further check of a key, and reports the IllegalArgumentException that it throws. */
    void check(WorkflowKey key, Runnable check) {
        var unused = checked(key, () -> {
            check.run();
            return key;
        });
    }

    /** The same for a step with a result, which is empty after a report. */
    <T> Optional<T> checked(WorkflowKey key, Supplier<T> step) {
        try {
            return Optional.of(step.get());
        } catch (IllegalArgumentException e) {
            // The message may quote what a variable holds.
            boolean hidden = raw(key) instanceof YamlValue.Scalar scalar
                    && VariableExpander.usedIn(scalar.written())
                    && key instanceof Setting<?> setting
                    && setting.kind().equals(ValueType.CONDITION);
            report(
                    key,
                    hidden
                            ? "\"" + written((Setting<?>) key) + "\" does not give a condition"
                            : String.valueOf(e.getMessage()));
            return Optional.empty();
        }
    }

    /** A value as the file spells it. Errors show this, so that no variable's content gets into them. */
    String written(Setting<?> key) {
        return raw(key) instanceof YamlValue.Scalar scalar ? scalar.written() : String.valueOf(key.fallback());
    }

    int line() {
        return mapping.line();
    }

    void report(WorkflowKey key, String cause) {
        YamlValue value = raw(key);
        problems.add(value == null ? line() : value.line(), key.path() + ": " + cause);
    }

    /** Reports each of the keys that this section has. */
    void refuse(String cause, WorkflowKey... keys) {
        Stream.of(keys).filter(this::has).forEach(key -> report(key, cause));
    }

    /** Reports each of the keys that this section {@link #lacks}. */
    void require(String cause, WorkflowKey... keys) {
        Stream.of(keys).filter(this::lacks).forEach(key -> report(key, cause));
    }

    /** Reports one entry of a map, on its own line. */
    void report(Group key, String name, String cause) {
        problems.add(requireNonNull(entries(key.path(), raw(key)).get(name)).line(), key.path() + ": " + cause);
    }

    private @Nullable YamlValue raw(WorkflowKey key) {
        checkArgument(key.parent().equals(path), "%s is not a key of %s", key.path(), path);
        return mapping.entries().get(key.name());
    }

    private Optional<YamlSection> openUnlessNone(Group key, YamlValue value) {
        return value instanceof YamlValue.Scalar scalar && Ascii.equalsIgnoreCase(scalar.written(), "none")
                ? Optional.empty()
                : Optional.of(open(key.inside(), value));
    }

    private YamlSection open(String inside, @Nullable YamlValue value) {
        YamlValue.Mapping opened = new YamlValue.Mapping(value == null ? line() : value.line(), entries(inside, value));
        YamlSection section = new YamlSection(inside, opened, context, problems);
        section.wellFormed = value instanceof YamlValue.Mapping || value instanceof YamlValue.Empty;
        if (section.wellFormed) {
            KeyCheck.run(inside, opened, problems);
        }
        return section;
    }

    private Map<String, YamlValue> entries(String where, @Nullable YamlValue value) {
        if (value instanceof YamlValue.Mapping found) {
            return found.entries();
        }
        if (value instanceof YamlValue.Scalar || value instanceof YamlValue.Sequence) {
            String example = WorkflowKeys.within(where).stream()
                    .min(Comparator.comparing(key -> !key.required()))
                    .map(WorkflowKey::name)
                    .orElse("name");
            String subject = where.isEmpty() ? "a workflow" : where;
            problems.add(value.line(), subject + " must hold keys and values, such as \"" + example + ": ...\"");
        }
        return Map.of();
    }

    private <T> Optional<T> parse(String where, ValueType<T> kind, YamlValue value) {
        if (!(value instanceof YamlValue.Scalar scalar)) {
            String cause = value instanceof YamlValue.Empty
                    ? "has no value; give it " + kind.expected() + " or leave the key out"
                    : "must be " + kind.expected() + "; put a value that starts with { or [ in quotes";
            problems.add(value.line(), where + ": " + cause);
            return Optional.empty();
        }
        boolean hidden = false;
        try {
            String text = VariableExpander.replace(scalar.written(), context.environment());
            hidden = !kind.secret() && VariableExpander.usedIn(scalar.written());
            return Optional.of(kind.parser().apply(text, context));
        } catch (IllegalArgumentException e) {
            // A parser's message may quote any part of the value, unless its kind is secret.
            String cause = hidden ? "\"" + scalar.written() + "\" does not give " + kind.expected() : e.getMessage();
            problems.add(value.line(), where + ": " + cause);
            return Optional.empty();
        }
    }
}
