package dev.weir.model.vision;

import dev.weir.model.reject.BadInputException;
import dev.weir.model.workflow.CameraSpec;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds the objects in the frames of one camera. With {@code reuse_unchanged}, a frame gets the last
 * result if it shows the same as the frame that gave it. Comparing with that frame, and not with the one before, lets no
 * slow movement slip through.
 */
public final class ChangeGatedDetector {
    /** Noise alone can move a confidence by about this much, and so across the threshold. */
    private static final double DOUBT = 0.1;

    /** No result stands for more frames than this, so that a mistake of the model does not last. */
    private static final int MOST_REUSES = 100;

    /** Scales the frame that is being looked at. The pixels last until the next call. */
    @FunctionalInterface
    public interface Scaled {
        Picture to(int size) throws IOException;
    }

    private final List<Detector> detectors;
    private final CameraSpec camera;
    private final List<String> conditions;
    private List<DetectedObject> last = List.of();

    /** Of the frame that gave {@link #last}, while that may be reused. */
    private @Nullable BrightnessGrid reusable;

    private int reusesLeft;
    private int inferred;
    private int reused;

    /** No doubtful result is reused for a label that one of the {@code conditions} of routes and filters names. */
    public ChangeGatedDetector(List<Detector> detectors, CameraSpec camera, List<String> conditions) {
        // Changes are looked for in the sharpest picture.
        this.detectors = detectors.stream()
                .sorted(Comparator.comparingInt(Detector::inputSize).reversed())
                .toList();
        this.camera = camera;
        this.conditions = conditions;
    }

    /** Counts anew for {@link #inferred} and {@link #reused}. */
    public void beginChunk() {
        inferred = 0;
        reused = 0;
    }

    public List<DetectedObject> look(Scaled frame) throws IOException, BadInputException {
        Picture sharpest = frame.to(detectors.get(0).inputSize());
        BrightnessGrid grid = camera.reuseUnchanged() ? new BrightnessGrid(sharpest) : null;
        if (grid != null && reusable != null && reusesLeft > 0 && grid.showsTheSameAs(reusable)) {
            reusesLeft--;
            reused++;
            return last;
        }
        double threshold = camera.minConfidence();
        double floor = grid == null ? threshold : Math.max(threshold - DOUBT, threshold / 2);
        List<DetectedObject> found = new ArrayList<>(detectors.get(0).detect(sharpest, floor));
        for (Detector detector : detectors.subList(1, detectors.size())) {
            found.addAll(detector.detect(frame.to(detector.inputSize()), floor));
        }
        inferred++;
        reusesLeft = MOST_REUSES;
        last = found.stream().filter(object -> object.confidence() >= threshold).toList();
        reusable = isInDoubt(found) ? null : grid;
        return last;
    }

    /** How many frames the detector has run on. */
    public int inferred() {
        return inferred;
    }

    /** How many frames have got the result of an earlier one. */
    public int reused() {
        return reused;
    }

    /** Whether the same scene might give another priority: for one clear person, a second one changes no verdict. */
    private boolean isInDoubt(List<DetectedObject> found) {
        Predicate<DetectedObject> clear = object -> object.confidence() >= camera.minConfidence() + DOUBT;
        Predicate<DetectedObject> person = object -> object.label().equals(DetectedObject.PERSON);
        return (found.stream().anyMatch(person) && found.stream().noneMatch(person.and(clear)))
                || found.stream().anyMatch(clear.negate().and(this::isCounted));
    }

    private boolean isCounted(DetectedObject object) {
        return conditions.stream().anyMatch(condition -> condition.contains(object.label()));
    }
}
