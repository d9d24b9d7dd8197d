package dev.weir.operators.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import dev.weir.model.reject.BadInputException;
import dev.weir.model.reject.RejectCode;
import dev.weir.model.vision.DecodedFrame;
import dev.weir.model.vision.Decoder;
import dev.weir.model.vision.DetectedObject;
import dev.weir.model.vision.Detector;
import dev.weir.model.vision.Picture;
import dev.weir.model.vision.Transform;
import dev.weir.model.vision.VisionFactory;
import dev.weir.model.workflow.CameraSpec;
import dev.weir.model.workflow.Reduction;
import dev.weir.testing.TextFrame;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;

/**
 * Takes text for images: "junk" is no image, "corrupt" does not decode, and one that begins with "-" shows nothing. Any
 * other shows the objects that it names, as in "car" or "person@0.5,dog".
 */
public final class TextVision implements VisionFactory, Decoder, Detector {
    private static final long serialVersionUID = 1L;

    @Override
    public Decoder decoder() {
        return this;
    }

    @Override
    public List<Detector> detectors(CameraSpec camera) {
        return List.of(this);
    }

    @Override
    public void inspect(byte[] file, long maxPixels) throws BadInputException {
        if (new String(file, UTF_8).equals("junk")) {
            throw new BadInputException(RejectCode.NOT_AN_IMAGE, "no image");
        }
    }

    @Override
    public DecodedFrame open(byte[] file, int size) throws BadInputException {
        if (new String(file, UTF_8).equals("corrupt")) {
            throw new BadInputException(RejectCode.CORRUPT_IMAGE, "bad pixels");
        }
        return new TextFrame(new String(file, UTF_8));
    }

    @Override
    public int inputSize() {
        return 1;
    }

    @Override
    public List<DetectedObject> detect(Picture picture, double minConfidence) {
        return Splitter.on(',')
                .splitToStream(TextFrame.textOf(picture))
                .filter(object -> !object.startsWith("-"))
                .map(Splitter.on('@')::splitToList)
                .map(parts ->
                        new DetectedObject(parts.get(0), Float.parseFloat(Iterables.get(parts, 1, "0.9")), 0, 0, 1, 1))
                .toList();
    }

    @Override
    public void close() {}

    @Override
    public Transform transform() {
        return new Transform() {
            @Override
            public void apply(Reduction reduction, InputStream frames, OutputStream reduced) throws IOException {
                reduced.write("small ".getBytes(UTF_8));
                frames.transferTo(reduced);
            }

            @Override
            public void close() {}
        };
    }
}
