package dev.weir.workflow;

import static com.google.common.base.Preconditions.checkArgument;

import dev.weir.filter.Declaration;
import dev.weir.filter.Trait;
import dev.weir.model.workflow.BuiltInFilter;
import dev.weir.model.workflow.FilterCode;
import dev.weir.model.workflow.FilterNames;
import dev.weir.model.workflow.FilterProgram;
import dev.weir.model.workflow.FilterSpec;
import dev.weir.workflow.WorkflowKey.Group;
import dev.weir.workflow.WorkflowKey.Setting;
import java.util.List;
import java.util.Optional;

/** Declares the keys of a collection's {@code filters}, and reads each filter for {@link FilterList}. */
final class FilterKeys {
    static final KeyList KEYS = new KeyList();

    private static final String PATH = "collections[].filters[]";

    static final Group FILTERS = KEYS.group(
            "collections[].filters",
            WorkflowKey.Shape.LIST_OR_EMPTY,
            "The steps that each granule goes through. By default, footage goes through object_detector, human_detector and thumbnail, and satellite granules through none.");
    static final Setting<String> ID = KEYS.required(
            PATH + ".id",
            ValueType.checked("a name in lower case", ValueType.STRING, FilterNames::checkId),
            "What routes, queries and other filters call it.");
    static final Setting<BuiltInFilter> USES =
            KEYS.optional(PATH + ".uses", ValueType.oneOf(BuiltInFilter.class), "A filter that comes with Weir.");
    static final Group AFTER =
            KEYS.group(PATH + ".after", WorkflowKey.Shape.VALUES, "The ids of the filters whose results it needs.");
    static final Setting<String> WHEN = KEYS.optional(
            PATH + ".when",
            ValueType.CONDITION,
            "A CEL expression over the granule's columns and those of the filters that it comes after. Without it, the filter runs on every granule.");
    static final ProgramKeys PROGRAM = ProgramKeys.declare(
            KEYS,
            PATH,
            KEYS.optional(PATH + ".jar", ValueType.FILE, "A jar with your own Filter."),
            KEYS.optional(PATH + ".class", PluginKeys.CLASS, "That class in the jar."),
            KEYS.group(PATH + ".options", WorkflowKey.Shape.OPTIONS, "Values by name, which your filter gets."));

    private FilterKeys() {}

    /** A filter whose code has a problem gets a stand-in with no declaration, so that its id is not reported as unknown too. */
    static Optional<FilterSpec> read(YamlSection filter) {
        List<String> after = filter.values(AFTER, ValueType.TEXT);
        String when = filter.find(WHEN).orElse(null);
        Optional<String> id = filter.find(ID);
        Optional<? extends FilterCode> code = Optional.empty();
        Optional<Declaration> declared = Optional.empty();
        if (filter.has(USES)) {
            filter.refuse(
                    "does not go with uses", PROGRAM.python(), PROGRAM.command(), PROGRAM.jar(), PROGRAM.className());
            filter.refuse("does not go with uses", PROGRAM.settings());
            filter.refuse(
                    "does not go with uses; Weir's own filters take their settings from camera", PROGRAM.options());
            code = filter.find(USES);
            declared = filter.find(USES).map(BuiltInFilter::declaration);
        } else if (PROGRAM.usedIn(filter) || filter.has(PROGRAM.jar())) {
            Optional<FilterProgram> program = PROGRAM.read(filter);
            code = program;
            declared = program.flatMap(
                    found -> id.flatMap(name -> PROGRAM.inspect(filter, name, found, FilterKeys::requireNoTransform)));
        } else {
            filter.require("is missing; a filter needs one of uses, python, command, or jar with class", USES);
        }
        FilterCode found = code.isPresent() ? code.get() : BuiltInFilter.THUMBNAIL;
        Declaration declaration = declared.orElse(null);
        return id.map(name -> new FilterSpec(name, found, after, when, declaration));
    }

    private static void requireNoTransform(Declaration declared) {
        checkArgument(
                !declared.has(Trait.REPLACEMENTS),
                "it gives replacement files, so it belongs under a tiering's transform");
    }
}
