package dev.weir.workflow;

import static java.util.Objects.requireNonNull;

import dev.weir.filter.Declaration;
import dev.weir.model.workflow.FilterProgram;
import dev.weir.workflow.WorkflowKey.Group;
import dev.weir.workflow.WorkflowKey.Setting;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Declares and reads the keys that name a user's filter, for {@link FilterKeys} and {@link TieringKeys}. */
record ProgramKeys(
        Setting<String> python,
        Setting<String> interpreter,
        Group command,
        Setting<Path> jar,
        Setting<String> className,
        Group options,
        Setting<Duration> timeout,
        Setting<Long> maxMemory) {
    private static final ValueType<String> FUNCTION = ValueType.matching(
            "a file and a function, as in ./quality.py:blur",
            "[^\\x00]{1,4096}:\\s*[\\p{L}_][\\p{L}\\d_]{0,200}",
            text -> text);

    /** The caller declares the keys that a jar shares with other kinds of class. */
    static ProgramKeys declare(KeyList keys, String path, Setting<Path> jar, Setting<String> className, Group options) {
        return new ProgramKeys(
                keys.optional(path + ".python", FUNCTION, "A filter in Python."),
                keys.optional(
                        path + ".interpreter",
                        ValueType.LABEL,
                        "With python: the program that runs it, such as ./venv/bin/python. By default, python3."),
                keys.group(
                        path + ".command",
                        WorkflowKey.Shape.VALUES,
                        "A program that speaks the filter protocol, and its arguments. No shell reads them."),
                jar,
                className,
                options,
                keys.setting(
                        path + ".timeout",
                        ValueType.duration("1s", "24h"),
                        "1m",
                        "How long your filter may take for a granule. The time starts again with each further frame that it asks for."),
                keys.setting(
                        path + ".max_memory",
                        ValueType.SIZE,
                        "4 GB",
                        "A worker of your filter that holds more memory than this is ended."));
    }

    boolean usedIn(YamlSection section) {
        return section.has(python) || section.has(command) || section.has(className);
    }

    /** The keys that say nothing unless a filter is named. */
    WorkflowKey[] settings() {
        return new WorkflowKey[] {interpreter, timeout, maxMemory};
    }

    /** Empty where a problem has been reported. */
    Optional<FilterProgram> read(YamlSection section) {
        if (section.has(python)) {
            section.refuse("does not go with python", command, jar, className);
            List<String> runner = List.of(section.find(interpreter).orElse("python3"));
            return section.find(python)
                    .flatMap(text -> section.checked(python, () -> {
                        int colon = text.lastIndexOf(':');
                        Path file = section.context()
                                .resolve(text.substring(0, colon).strip());
                        return program(
                                section,
                                FilterProgram.Language.PYTHON,
                                file,
                                text.substring(colon + 1).strip(),
                                runner);
                    }));
        }
        section.refuse("goes only with python", interpreter);
        if (section.has(command)) {
            section.refuse("does not go with command", jar, className);
            List<String> words = section.values(command, ValueType.LABEL);
            if (words.isEmpty() || (section.isSingle(command) && words.get(0).contains(" "))) {
                section.report(command, "must list the program and each argument, as in [node, ./plates.mjs]");
                return Optional.empty();
            }
            return Optional.of(program(section, FilterProgram.Language.COMMAND, null, "", words));
        }
        section.require("is missing; a filter in Java needs both jar and " + className.name(), jar, className);
        Optional<String> name = section.find(className);
        return section.find(jar)
                .flatMap(file ->
                        name.map(found -> program(section, FilterProgram.Language.JAVA, file, found, List.of())));
    }

    /** Asks the program, and reports at its own key if it cannot answer or {@code check} refuses the answer. */
    Optional<Declaration> inspect(YamlSection section, String id, FilterProgram program, Consumer<Declaration> check) {
        WorkflowKey key = section.has(python) ? python : section.has(command) ? command : className;
        return section.checked(key, () -> {
                    Optional<Declaration> declared =
                            section.context().programs().declarationOf(id, program);
                    declared.ifPresent(check);
                    return declared;
                })
                .flatMap(declared -> declared);
    }

    private FilterProgram program(
            YamlSection section,
            FilterProgram.Language language,
            @Nullable Path file,
            String entry,
            List<String> words) {
        return new FilterProgram(
                language,
                file == null ? null : file.toUri(),
                entry,
                words,
                section.json(options),
                ParseContext.uriOf(
                        requireNonNull(section.context().file().toAbsolutePath().getParent())),
                section.get(timeout),
                section.get(maxMemory));
    }
}
