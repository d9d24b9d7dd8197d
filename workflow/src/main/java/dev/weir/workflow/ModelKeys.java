package dev.weir.workflow;

import dev.weir.model.workflow.ModelSpec;
import dev.weir.model.workflow.ModelSpec.Layout;
import dev.weir.workflow.WorkflowKey.Group;
import dev.weir.workflow.WorkflowKey.Setting;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Declares and reads the keys of one model. {@link CameraKeys} has one set for objects and one for people. */
record ModelKeys(
        Group group,
        Setting<Path> file,
        Setting<Layout> layout,
        Group labels,
        Setting<Long> inputSize,
        PluginKeys plugin,
        Setting<Boolean> builtIn) {
    private static final ValueType<String> LABEL =
            ValueType.matching("a label of 1 to 200 characters", "[^\\x00]{1,200}", text -> text);

    static ModelKeys declare(KeyList keys, String path, String description) {
        return new ModelKeys(
                keys.group(path, WorkflowKey.Shape.SECTION, description),
                keys.optional(path + ".path", ValueType.FILE, "An ONNX file."),
                keys.optional(path + ".layout", ValueType.oneOf(Layout.class), "Whose export the ONNX file is."),
                keys.group(
                        path + ".labels",
                        WorkflowKey.Shape.VALUES,
                        "The classes in order, or the path of a text file with one a line. By default, the model's own names, else COCO's."),
                keys.optional(
                        path + ".input_size",
                        ValueType.wholeNumber(32, 2048),
                        "The longer side in pixels, for a model that takes any size. By default, the size that it was exported with, else 640."),
                PluginKeys.declare(keys, path, "Detector, in place of path", WorkflowKey.Shape.PROPERTIES),
                keys.setting(
                        path + ".built_in",
                        ValueType.FLAG,
                        "false",
                        "In place of path: the model that ships with Weir."));
    }

    /** Empty where the workflow names none, or a problem has been reported. */
    Optional<ModelSpec> read(YamlSection camera) {
        YamlSection section = camera.section(group);
        WorkflowKey[] ofOnnx = {file, layout, labels, inputSize};
        boolean isOnnx = Stream.of(ofOnnx).anyMatch(section::has);
        if (section.get(builtIn)) {
            if (isOnnx || plugin.usedIn(section)) {
                section.report(builtIn, "does not go with a model of your own");
            }
            return Optional.of(ModelSpec.BUILT_IN);
        }
        if (plugin.usedIn(section)) {
            return plugin.read(section, ofOnnx).map(ModelSpec.class::cast);
        }
        return isOnnx ? onnx(section) : Optional.empty();
    }

    private Optional<ModelSpec> onnx(YamlSection section) {
        section.require("is missing; name the ONNX file", file);
        section.require("is missing; write " + layout.kind().expected(), layout);
        boolean inFile = section.isSingle(labels);
        List<String> listed = inFile ? List.of() : section.values(labels, LABEL);
        URI labelsFile = inFile
                ? section.values(labels, ValueType.FILE).stream()
                        .findFirst()
                        .map(Path::toUri)
                        .orElse(null)
                : null;
        int size = section.find(inputSize).orElse(0L).intValue();
        Optional<Layout> kind = section.find(layout);
        return section.find(file)
                .flatMap(path -> kind.map(found -> new ModelSpec.Onnx(path.toUri(), found, listed, labelsFile, size)));
    }
}
