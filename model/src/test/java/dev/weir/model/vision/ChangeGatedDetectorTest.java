package dev.weir.model.vision;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.model.workflow.CameraSpec;
import dev.weir.model.workflow.ModelSpec;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChangeGatedDetectorTest {
    private static final int SIDE = 64;

    private final Random noise = new Random(1);
    private List<DetectedObject> scene = List.of(object("chair", 0.3f), object("car", 0.4f));
    private List<String> conditions = List.of();

    @Test
    void noiseIsNoChange() throws Exception {
        ChangeGatedDetector lookout = lookout(true);
        for (int frame = 0; frame < 20; frame++) {
            assertThat(lookout.look(size -> picture(0))).containsExactly(object("car", 0.4f));
        }

        assertThat(new Looks(lookout.inferred(), lookout.reused())).isEqualTo(new Looks(1, 19));
    }

    @Test
    void aSmallFigureThatFadesInALevelAtATimeIsAChange() throws Exception {
        ChangeGatedDetector lookout = lookout(true);
        for (int level = 0; level < 30; level++) {
            int figure = level;
            lookout.look(size -> picture(figure));
        }

        assertThat(lookout.inferred()).isBetween(3, 8);
    }

    @ParameterizedTest
    @CsvSource({"person,0.3,,3", "person,0.4,,3", "person,0.6,,1", "dog,0.3,,1", "dog,0.3,counts.dog > 0,3"})
    void aResultThatNoiseCouldTurnIsNotReused(String label, float confidence, String when, int inferred)
            throws Exception {
        scene = List.of(object(label, confidence));
        conditions = Stream.ofNullable(when).toList();

        assertThat(threeAlike(lookout(true)).inferred()).isEqualTo(inferred);
    }

    @Test
    void aResultOutlastsItsChunkButNotAHundredFrames() throws Exception {
        ChangeGatedDetector lookout = lookout(true);
        threeAlike(lookout);
        lookout.beginChunk();
        assertThat(threeAlike(lookout)).isEqualTo(new Looks(0, 3));

        lookout.beginChunk();
        for (int frame = 0; frame < 100; frame++) {
            lookout.look(size -> picture(0));
        }

        assertThat(lookout.inferred()).isOne();
    }

    @Test
    void switchedOffItInfersAll() throws Exception {
        assertThat(threeAlike(lookout(false))).isEqualTo(new Looks(3, 0));
    }

    private record Looks(int inferred, int reused) {}

    private Looks threeAlike(ChangeGatedDetector lookout) throws Exception {
        for (int frame = 0; frame < 3; frame++) {
            lookout.look(size -> picture(0));
        }
        return new Looks(lookout.inferred(), lookout.reused());
    }

    private ChangeGatedDetector lookout(boolean reuse) {
        Detector detector = new Detector() {
            @Override
            public int inputSize() {
                return SIDE;
            }

            @Override
            public List<DetectedObject> detect(Picture picture, double minConfidence) {
                return scene.stream()
                        .filter(object -> object.confidence() >= minConfidence)
                        .toList();
            }
        };
        CameraSpec camera = new CameraSpec(
                Duration.ofSeconds(10),
                ZoneOffset.UTC,
                false,
                0.35,
                null,
                1,
                1,
                2,
                null,
                null,
                Map.of(),
                ModelSpec.BUILT_IN,
                null,
                reuse);
        return new ChangeGatedDetector(List.of(detector), camera, conditions);
    }

    /** Noisy grey, with a figure of 5 x 10 pixels that is brighter by so many levels. */
    private Picture picture(int figure) {
        byte[] bgr = new byte[3 * SIDE * SIDE];
        for (int i = 0; i < bgr.length; i++) {
            int x = i / 3 % SIDE;
            int y = i / 3 / SIDE;
            bgr[i] = (byte)
                    (100 + (int) (4 * noise.nextGaussian()) + (x >= 9 && x < 14 && y >= 9 && y < 19 ? figure : 0));
        }
        return new Picture(SIDE, SIDE, SIDE, SIDE, ByteBuffer.wrap(bgr));
    }

    private static DetectedObject object(String label, float confidence) {
        return new DetectedObject(label, confidence, 0, 0, 1, 1);
    }
}
