package dev.weir.job.workflow;

import dev.weir.job.workflow.Key.Setting;
import java.util.LinkedHashMap;
import java.util.Map;

/** The tiers or the links that a workflow defines, to check references against. */
final class DeclaredNames {
    private final String noun;
    private final Map<String, String> writtenByName = new LinkedHashMap<>();

    DeclaredNames(String noun) {
        this.noun = noun;
    }

    /** Returns false if the name is taken. */
    boolean add(String name, String written) {
        return writtenByName.putIfAbsent(name, written) == null;
    }

    void check(Section section, Setting<String> key) {
        if (section.find(key).filter(name -> !writtenByName.containsKey(name)).isPresent()) {
            String written = section.written(key);
            String known = String.join(", ", Nearest.to(written, writtenByName.values()));
            section.report(key, "there is no " + noun + " \"" + written + "\"; the workflow has: " + known);
        }
    }
}
