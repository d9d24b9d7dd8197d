package dev.weir.job;

import static java.util.Objects.requireNonNullElse;

import dev.weir.model.workflow.CollectionSpec;
import dev.weir.model.workflow.Route;
import dev.weir.model.workflow.Workflow;
import dev.weir.vision.detect.CocoLabels;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** What is allowed in a workflow, and yet is often not what its author meant. */
public final class WorkflowNotes {
    private static final Pattern LABEL =
            Pattern.compile("\\bcounts(?:\\.(\\w++)(?!\\()|\\[\\s*['\"]([^'\"]*)['\"]\\s*])");

    private WorkflowNotes() {}

    public static List<String> of(Workflow workflow) {
        Set<String> notes = new LinkedHashSet<>();
        for (CollectionSpec collection : workflow.collections()) {
            if (collection.camera().systemTimezone()) {
                notes.add("Times without a zone in " + collection.name() + " are read in the system's, "
                        + collection.camera().timezone() + "; camera.timezone sets another.");
            }
            for (Route route : collection.routes()) {
                LABEL.matcher(requireNonNullElse(route.when(), ""))
                        .results()
                        .map(match -> requireNonNullElse(match.group(1), match.group(2)))
                        .filter(label -> !CocoLabels.ALL.contains(label))
                        .forEach(
                                label -> notes.add(
                                        "A route of " + collection.name() + " counts \"" + label
                                                + "\", which the model never reports. docs/detection.md lists its labels, such as person."));
            }
        }
        return List.copyOf(notes);
    }
}
