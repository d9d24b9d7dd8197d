package dev.weir.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.model.vision.DecodedFrame;
import dev.weir.model.vision.Decoder;
import dev.weir.model.vision.DetectedObject;
import dev.weir.model.vision.Detector;
import dev.weir.model.vision.Picture;
import dev.weir.model.vision.Transform;
import dev.weir.model.vision.VisionFactory;
import dev.weir.model.workflow.CameraSpec;
import dev.weir.testing.TextFrame;
import java.util.List;

/** Takes text for pictures: one that holds the word person shows one. */
record PersonWordVision() implements VisionFactory {
    @Override
    public Decoder decoder() {
        return new Decoder() {
            @Override
            public void inspect(byte[] file, long maxPixels) {}

            @Override
            public DecodedFrame open(byte[] file, int size) {
                return new TextFrame(new String(file, UTF_8));
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public List<Detector> detectors(CameraSpec camera) {
        return List.of(detector());
    }

    private Detector detector() {
        return new Detector() {
            @Override
            public int inputSize() {
                return 1;
            }

            @Override
            public List<DetectedObject> detect(Picture picture, double minConfidence) {
                return TextFrame.textOf(picture).contains("person")
                        ? List.of(new DetectedObject("person", 0.9f, 0, 0, 1, 1))
                        : List.of();
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public Transform transform() {
        throw new UnsupportedOperationException("no workflow of these tests has a transform");
    }
}
