package dev.weir.filters.builtin;

import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Lists;
import dev.weir.filter.Declaration;
import dev.weir.filter.Filter;
import dev.weir.filter.FilterFrame;
import dev.weir.filter.FilterInput;
import dev.weir.filter.FilterOutput;
import dev.weir.filter.FrameObject;
import dev.weir.filter.PixelRequest;
import dev.weir.filter.Pixels;
import dev.weir.filter.UnreadableFrameException;
import dev.weir.model.reject.BadInputException;
import dev.weir.model.vision.ChangeGatedDetector;
import dev.weir.model.vision.DetectedObject;
import dev.weir.model.vision.Detector;
import dev.weir.model.vision.Picture;
import dev.weir.model.vision.VisionFactory;
import dev.weir.model.workflow.BuiltInFilter;
import dev.weir.model.workflow.CameraSpec;
import dev.weir.model.workflow.CollectionSpec;
import dev.weir.model.workflow.FilterNames;
import dev.weir.model.workflow.FilterSpec;
import dev.weir.model.workflow.ModelSpec;
import dev.weir.model.workflow.PluginSpec;
import dev.weir.model.workflow.Route;
import dev.weir.vision.detect.NanoDetDetector;
import java.io.IOException;
import java.io.Serializable;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** The filter {@code object_detector}, which runs a collection's models on each frame. */
public final class ObjectDetector implements Filter {
    /** Each takes about 25 kB. A camera that has dropped out has one more frame inferred. */
    private static final int CAMERAS_REMEMBERED = 100;

    /**
     * All that it is made from, so that a worker JVM can make it too.
     *
     * @param conditions those of the collection's routes and filters
     */
    public record Settings(VisionFactory vision, CameraSpec camera, List<String> conditions) implements Serializable {
        public static Settings of(VisionFactory vision, CollectionSpec collection) {
            List<String> conditions = Stream.concat(
                            collection.routes().stream().map(Route::when),
                            collection.allFilters().filters().stream().map(FilterSpec::when))
                    .filter(Objects::nonNull)
                    .toList();
            return new Settings(vision, collection.camera(), conditions);
        }

        public List<ModelSpec> models() {
            return Stream.of(camera.model(), camera.personModel())
                    .filter(Objects::nonNull)
                    .toList();
        }
    }

    private final Settings settings;
    private final List<Detector> detectors;
    private final Map<String, ChangeGatedDetector> gates = CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .maximumSize(CAMERAS_REMEMBERED)
            .<String, ChangeGatedDetector>build()
            .asMap();

    public ObjectDetector(Settings settings) {
        this.settings = settings;
        detectors = settings.vision().detectors(settings.camera());
    }

    /** Its files and its version stand for the models and for the settings that bear on what they find. */
    @Override
    public Declaration declaration() {
        Declaration declared = BuiltInFilter.OBJECT_DETECTOR.declaration();
        List<Object> parts = Lists.newArrayList(
                settings.camera().minConfidence(), settings.camera().reuseUnchanged());
        for (ModelSpec model : settings.models()) {
            if (model instanceof ModelSpec.Onnx onnx) {
                parts.addAll(List.of(onnx.layout(), onnx.labels(), onnx.inputSize()));
                for (URI file : Stream.of(onnx.file(), onnx.labelsFile())
                        .filter(Objects::nonNull)
                        .toList()) {
                    declared = declared.withFile(Path.of(file).toString());
                }
            } else if (model instanceof PluginSpec plugin) {
                parts.add(plugin.id());
                declared = declared.withFile(Path.of(plugin.jar()).toString());
            } else {
                parts.add(NanoDetDetector.VERSION);
            }
        }
        return declared.withVersion(parts.toString());
    }

    @Override
    public void apply(FilterInput granule, FilterOutput out) throws IOException {
        ChangeGatedDetector gate = gates.computeIfAbsent(
                String.valueOf(granule.header().camera()),
                camera -> new ChangeGatedDetector(detectors, settings.camera(), settings.conditions()));
        gate.beginChunk();
        for (FilterFrame frame : granule.frames()) {
            try {
                for (DetectedObject found : gate.look(
                        size -> pictureOf(frame.pixels(PixelRequest.scaled(size).inBgr())))) {
                    out.detection(
                            frame,
                            new FrameObject(
                                    found.label(),
                                    found.confidence(),
                                    found.x(),
                                    found.y(),
                                    found.width(),
                                    found.height()));
                }
            } catch (UnreadableFrameException undecodable) {
                // Weir rejects such a still, or flags such a clip.
            } catch (BadInputException detectorFailed) {
                out.rejectFrame(frame, detectorFailed.getMessage());
            }
        }
        out.column(FilterNames.FRAMES_INFERRED, gate.inferred());
        out.column(FilterNames.FRAMES_REUSED, gate.reused());
    }

    @Override
    public void close() {
        detectors.forEach(Detector::close);
    }

    private static Picture pictureOf(Pixels pixels) {
        return new Picture(
                pixels.originalWidth(), pixels.originalHeight(), pixels.width(), pixels.height(), pixels.bytes());
    }
}
