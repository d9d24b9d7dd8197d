package dev.weir.vision.transform;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.weir.model.reject.BadInputException;
import dev.weir.model.vision.DetectedObject;
import dev.weir.model.vision.Picture;
import dev.weir.model.workflow.Reduction;
import dev.weir.testing.Prerequisites;
import dev.weir.vision.NativeMemory;
import dev.weir.vision.decode.Downscaler;
import dev.weir.vision.decode.FfmpegDecoder;
import dev.weir.vision.demo.DrawnFootage;
import dev.weir.vision.demo.DrawnFootage.Scene;
import dev.weir.vision.detect.NanoDetDetector;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FrameReducerIT {
    private static final Reduction SMALL = new Reduction(320, 0, 1);

    @AutoClose
    private final FrameReducer reducer = new FrameReducer();

    @AutoClose
    private final FfmpegDecoder decoder = new FfmpegDecoder();

    @Test
    void theDetectorStillFindsAClearlySeenPerson() throws Exception {
        int photos = 0;
        try (NanoDetDetector detector = NanoDetDetector.builtIn();
                Stream<Path> all = Files.list(Prerequisites.sampleData("cameras/coco/images"))) {
            for (Path photo : all.sorted().limit(20).toList()) {
                byte[] file = Files.readAllBytes(photo);
                if (detector.detect(decoder.decode(file, detector.inputSize()), 0.6).stream()
                        .anyMatch(object -> object.label().equals("person"))) {
                    photos++;
                    Picture reduced = decoder.decode(Tars.reduce(reducer, SMALL, "a.jpg", file), detector.inputSize());
                    assertThat(reduced.originalWidth()).isLessThanOrEqualTo(320);
                    assertThat(detector.detect(reduced, 0.35))
                            .as("%s", photo)
                            .extracting(DetectedObject::label)
                            .contains("person");
                }
            }
        }
        assertThat(photos).isPositive();
    }

    @ParameterizedTest
    @ValueSource(strings = {"HMD_Nokia_8.3_5G", "Landscape_6", "progressive-derived", "gray-sample", "cmyk-sample"})
    void realFilesKeepTheirLook(String name) throws Exception {
        byte[] file = Files.readAllBytes(Prerequisites.sampleData("cameras/jpeg/" + name + ".jpg"));
        int half = Downscaler.header(file).size().width() / 2;

        byte[] reduced = Tars.reduce(reducer, new Reduction(half, 0, 1), "a.jpg", file);

        assertThat(Downscaler.header(reduced).size().width()).isEqualTo(half);
        assertThat(meanOfQuarters(reduced)).containsExactly(meanOfQuarters(file), within(2.0));
    }

    @Test
    void leavesNoNativeMemoryBehind() throws IOException {
        reduceWithNewReducers(50);
        long before = NativeMemory.megabytes();
        reduceWithNewReducers(300);

        assertThat(NativeMemory.megabytes() - before).isLessThan(25);
    }

    private double[] meanOfQuarters(byte[] file) throws BadInputException {
        Picture picture = decoder.decode(file, 400);
        double[] means = new double[4 * 3];
        for (int i = 0; picture.bgr().hasRemaining(); i++) {
            int x = i / 3 % picture.width();
            int y = i / 3 / picture.width();
            int quarter = 2 * (2 * y / picture.height()) + 2 * x / picture.width();
            means[3 * quarter + i % 3] += 4.0 * (picture.bgr().get() & 0xff) / picture.width() / picture.height();
        }
        return means;
    }

    private static void reduceWithNewReducers(int times) throws IOException {
        byte[] file = DrawnFootage.frame(Scene.DOOR, 25);
        for (int i = 0; i < times; i++) {
            try (FrameReducer fresh = new FrameReducer()) {
                assertThat(Tars.reduce(fresh, SMALL, "a.jpg", file)).hasSizeLessThan(file.length);
            }
        }
    }
}
