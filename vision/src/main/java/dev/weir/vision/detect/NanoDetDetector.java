package dev.weir.vision.detect;

import static com.google.common.base.Preconditions.checkState;

import dev.weir.model.vision.DetectedObject;
import dev.weir.model.vision.Detector;
import dev.weir.model.vision.Picture;
import dev.weir.vision.detect.PlanarInput.Channel;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;

/** Runs the built-in model, NanoDet-g, which knows the 80 COCO classes. An instance runs on one thread. */
public final class NanoDetDetector implements Detector {
    /** It goes into the fingerprint of results. Change it when the built-in model, or the reading of its output, finds other objects. */
    public static final String VERSION = "nanodet-g 1";

    private static final String RESOURCE = "/dev/weir/defaultmodel/nanodet-g.onnx";
    private static final int SIZE = 416;
    private static final int COARSEST_STRIDE = 32;

    /** A frame of 16:9 is 234 pixels high. Made 4% flatter it needs no padding, which saves an eighth of the work. */
    private static final int WIDE_HEIGHT = 224;

    private static final List<Channel> CHANNELS = List.of(
            new Channel(0, 103.53f, 57.375f), new Channel(1, 116.28f, 57.12f), new Channel(2, 123.675f, 58.395f));

    private final PlanarInput input = new PlanarInput(SIZE, CHANNELS, 0);
    private final List<NanoDetHead> heads =
            List.of(new NanoDetHead(8, SIZE), new NanoDetHead(16, SIZE), new NanoDetHead(COARSEST_STRIDE, SIZE));
    private final OnnxModel model;
    private int boundWidth;
    private int boundHeight;

    private NanoDetDetector(OnnxModel model) {
        this.model = model;
    }

    /** Loads the model that ships with Weir. */
    public static NanoDetDetector builtIn() {
        try (InputStream in = NanoDetDetector.class.getResourceAsStream(RESOURCE)) {
            checkState(in != null, "The built-in model is not on the classpath: %s", RESOURCE);
            return new NanoDetDetector(new OnnxModel(in.readAllBytes()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public List<String> labels() {
        return CocoLabels.ALL;
    }

    @Override
    public int inputSize() {
        return SIZE;
    }

    @Override
    public List<DetectedObject> detect(Picture scaled, double minConfidence) {
        boolean wide = scaled.height() > WIDE_HEIGHT && scaled.height() <= WIDE_HEIGHT * 1.05;
        Picture picture = wide ? PictureScaler.squeeze(scaled, WIDE_HEIGHT) : scaled;
        prepare(picture);
        model.run();
        BoxCandidates candidates = new BoxCandidates(picture);
        heads.forEach(head -> head.propose(minConfidence, candidates));
        return candidates.best();
    }

    /** Makes the picture the model's input, padded to multiples of 32. */
    private void prepare(Picture picture) {
        if (picture.width() > SIZE || picture.height() > SIZE) {
            throw new IllegalArgumentException(
                    "A picture of " + picture.width() + " x " + picture.height() + " must be scaled to fit " + SIZE);
        }
        int width = padded(picture.width());
        int height = padded(picture.height());
        if (width != boundWidth || height != boundHeight) {
            model.bindInput("image", input.buffer(), 1, CHANNELS.size(), height, width);
            heads.forEach(head -> head.bind(model, width, height));
            boundWidth = width;
            boundHeight = height;
        }
        input.fill(picture, width, height, 0, 0);
    }

    private static int padded(int size) {
        return (size + COARSEST_STRIDE - 1) / COARSEST_STRIDE * COARSEST_STRIDE;
    }

    @Override
    public void close() {
        model.close();
    }
}
