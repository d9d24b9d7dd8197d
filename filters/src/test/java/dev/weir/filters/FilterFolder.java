package dev.weir.filters;

import dev.weir.filters.run.FilterLoader;
import dev.weir.filters.run.LoadedFilter;
import dev.weir.model.reject.BadInputException;
import dev.weir.model.vision.DecodedFrame;
import dev.weir.model.vision.Decoder;
import dev.weir.model.vision.Detector;
import dev.weir.model.vision.Transform;
import dev.weir.model.vision.VisionFactory;
import dev.weir.model.workflow.CameraSpec;
import dev.weir.model.workflow.Workflow;
import dev.weir.testing.Prerequisites;
import dev.weir.vision.decode.FfmpegDecoder;
import dev.weir.vision.encode.ImageEncoder;
import dev.weir.workflow.WorkflowLoader;
import dev.weir.workflow.WorkflowText;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** A workflow's folder, with real workers and a real decoder. Its Python files begin with the usual imports. */
public final class FilterFolder {
    public static final AtomicInteger DECODED = new AtomicInteger();

    public final Path root;
    public final List<String> log = new CopyOnWriteArrayList<>();
    public final FilterLoader loader = new FilterLoader(new CountingVision(), log::add);

    public FilterFolder(Path root) {
        this.root = root;
    }

    public void python(String code) throws IOException {
        Files.writeString(root.resolve("own.py"), "import ctypes, datetime, os, sys, time, weir\n" + code);
    }

    /** Each {@code python} key of the text gets the interpreter that has NumPy. */
    public Workflow load(String yaml) {
        String text = yaml.replace("python:", "interpreter: '" + Prerequisites.program("python") + "', python:");
        return WorkflowLoader.load(new WorkflowText(root.resolve("weir.yaml"), text), root, Map.of(), (id, program) -> {
            try (LoadedFilter filter = loader.load(id, program)) {
                return Optional.of(filter.declared());
            } catch (IOException e) {
                throw new IllegalArgumentException(e.getMessage(), e);
            }
        });
    }

    /** A PNG of 8 x 4 pixels, whose left half has this colour, and whose right half is black. */
    public static byte[] still(int rgb) {
        BufferedImage image = new BufferedImage(8, 4, BufferedImage.TYPE_INT_RGB);
        for (int i = 0; i < 16; i++) {
            image.setRGB(i % 4, i / 4, rgb);
        }
        return ImageEncoder.png(image);
    }

    /** Thirty seconds of 64 x 64 pixels. */
    public static byte[] clip() throws IOException {
        return Files.readAllBytes(
                Prerequisites.checkout().resolve("vision/src/test/resources/dev/weir/vision/video/open-gop.mp4"));
    }

    /** Has no models. It counts the stills that it decodes. */
    public record CountingVision() implements VisionFactory {
        @Override
        public Decoder decoder() {
            Decoder real = new FfmpegDecoder();
            return new Decoder() {
                @Override
                public void inspect(byte[] file, long maxPixels) throws BadInputException {
                    real.inspect(file, maxPixels);
                }

                @Override
                public DecodedFrame open(byte[] file, int size) throws BadInputException {
                    DECODED.incrementAndGet();
                    return real.open(file, size);
                }

                @Override
                public void close() {
                    real.close();
                }
            };
        }

        @Override
        public List<Detector> detectors(CameraSpec camera) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Transform transform() {
            throw new UnsupportedOperationException();
        }
    }
}
