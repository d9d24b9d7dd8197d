package dev.weir.services.check;

import com.google.common.collect.Iterables;
import dev.weir.model.catalog.UnrecoverableException;
import dev.weir.model.reject.BadInputException;
import dev.weir.model.vision.Decoder;
import dev.weir.model.vision.DetectedObject;
import dev.weir.model.vision.Detector;
import dev.weir.model.vision.VisionFactory;
import dev.weir.model.workflow.BuiltInFilter;
import dev.weir.model.workflow.CameraSpec;
import dev.weir.model.workflow.CollectionSpec;
import dev.weir.model.workflow.ModelSpec;
import dev.weir.model.workflow.PluginSpec;
import dev.weir.model.workflow.Workflow;
import dev.weir.vision.demo.DrawnFootage;
import dev.weir.vision.detect.CocoLabels;
import dev.weir.vision.plugin.PluginTransforms;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tries the models and classes that a workflow names, so that a check or a run finds a wrong one at its start. */
public final class ModelCheck {
    private static final int LABELS_SHOWN = 8;

    /** A trial returns what it found, or throws with the cause. */
    public record Trial(String part, Callable<String> run) {}

    private ModelCheck() {}

    /** Empty where the workflow uses only what ships with Weir. */
    public static List<Trial> of(Workflow workflow) {
        WorkflowVision vision = new WorkflowVision(workflow);
        List<Trial> trials = new ArrayList<>();
        Map<List<@Nullable ModelSpec>, String> passed = new HashMap<>();
        for (CollectionSpec collection : workflow.collections()) {
            CameraSpec camera = collection.camera();
            if (collection.allFilters().uses(BuiltInFilter.OBJECT_DETECTOR) && hasOwnModel(camera)) {
                trials.add(new Trial(
                        "model of " + collection.name(),
                        () -> passed.computeIfAbsent(
                                Arrays.asList(camera.model(), camera.personModel()), first -> detect(vision, camera))));
            }
        }
        for (PluginSpec transform : vision.transforms()) {
            trials.add(new Trial("transform", () -> {
                PluginTransforms.check(transform);
                return transform.className() + " loads";
            }));
        }
        return trials;
    }

    /** All that a collection can report. Empty where a detector cannot tell, or cannot be used, as its trial says. */
    static Optional<List<String>> labels(Workflow workflow, CameraSpec camera) {
        if (!hasOwnModel(camera)) {
            return Optional.of(CocoLabels.ALL);
        }
        List<Detector> detectors;
        try {
            detectors = new WorkflowVision(workflow).detectors(camera);
        } catch (UnrecoverableException unusable) {
            return Optional.empty();
        }
        List<String> main = detectors.get(0).labels();
        detectors.forEach(Detector::close);
        Stream<String> people = camera.personModel() == null ? Stream.empty() : Stream.of(DetectedObject.PERSON);
        return main.isEmpty()
                ? Optional.empty()
                : Optional.of(Stream.concat(people, main.stream()).distinct().toList());
    }

    static String some(List<String> labels) {
        return String.join(", ", Iterables.limit(labels, LABELS_SHOWN))
                + (labels.size() > LABELS_SHOWN ? " and " + (labels.size() - LABELS_SHOWN) + " more" : "");
    }

    static boolean hasOwnModel(CameraSpec camera) {
        return !camera.model().equals(ModelSpec.BUILT_IN) || camera.personModel() != null;
    }

    private static String detect(VisionFactory vision, CameraSpec camera) {
        List<Detector> detectors = vision.detectors(camera);
        try (Decoder decoder = vision.decoder()) {
            byte[] frame = DrawnFootage.frame(DrawnFootage.Scene.DOOR, 30);
            List<String> found = new ArrayList<>();
            for (Detector detector : detectors) {
                detector.detect(decoder.decode(frame, detector.inputSize()), camera.minConfidence());
                found.add("runs" + (detector.labels().isEmpty() ? "" : ", and knows " + some(detector.labels())));
            }
            return String.join("; the person model ", found);
        } catch (BadInputException failed) {
            throw new UnrecoverableException("On a test picture, " + failed.getMessage());
        } finally {
            detectors.forEach(Detector::close);
        }
    }
}
