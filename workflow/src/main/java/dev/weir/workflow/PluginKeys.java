package dev.weir.workflow;

import dev.weir.model.workflow.PluginSpec;
import dev.weir.workflow.WorkflowKey.Group;
import dev.weir.workflow.WorkflowKey.Setting;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** Declares and reads the keys that name a user's Java class, for {@link ModelKeys} and {@link TieringKeys}. */
record PluginKeys(Setting<Path> jar, Setting<String> className, Group options) {
    static final ValueType<String> CLASS =
            ValueType.matching("a Java class's name with its package", "[\\p{L}_$][\\p{L}\\d_$.]{0,500}", text -> text);

    static PluginKeys declare(KeyList keys, String path, String type, WorkflowKey.Shape options) {
        return new PluginKeys(
                keys.optional(path + ".jar", ValueType.FILE, "A jar with your own " + type + "."),
                keys.optional(path + ".class", CLASS, "That class in the jar."),
                keys.group(path + ".options", options, "Values by name, which your own code gets."));
    }

    boolean usedIn(YamlSection section) {
        return section.has(jar) || section.has(className) || section.has(options);
    }

    /** Empty where a problem has been reported. */
    Optional<PluginSpec> read(YamlSection section, WorkflowKey... excluded) {
        section.require("is missing; your own class needs both jar and class", jar, className);
        section.refuse("does not go with your own class", excluded);
        Map<String, String> given = section.properties(options);
        Optional<String> name = section.find(className);
        return section.find(jar).flatMap(file -> name.map(found -> new PluginSpec(file.toUri(), found, given)));
    }
}
