package dev.weir.model.camera;

import static dev.weir.testing.Samples.GATE;
import static dev.weir.testing.Samples.NOON;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.model.granule.Footage;
import dev.weir.model.granule.TimeSource;
import dev.weir.model.vision.DetectedObject;
import dev.weir.testing.Samples;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DetectedChunkTest {
    @Test
    void countsEveryObjectButEachFrameWithPeopleOnce() {
        Footage footage = chunk(NOON, seen(1, "person", 0.5f), seen(1, "person", 0.6f), seen(2, "car", 0.9f))
                .footage();

        assertThat(footage).isEqualTo(new Footage("north", 4, Map.of("person", 2, "car", 1), 25, false));
        assertThat(chunk(NOON).footage()).isEqualTo(new Footage("north", 4, Map.of(), 0, false));
    }

    @Test
    void theCoverShowsTheClearestPersonElseObjectElseTheMiddle() {
        assertThat(List.of(
                        chunk(NOON, seen(0, "car", 0.9f), seen(1, "person", 0.6f), seen(3, "person", 0.5f)),
                        chunk(NOON, seen(0, "car", 0.5f), seen(3, "dog", 0.6f)),
                        chunk(NOON)))
                .map(chunk -> chunk.cover().frame().fileName())
                .containsExactly("1.jpg", "3.jpg", "2.jpg");
    }

    @ParameterizedTest
    @CsvSource({
        "1970-01-01T00:00:05Z, true",
        "2000-01-01T00:00:00Z, true",
        "2015-06-01T00:00:00Z, false",
        "2026-05-02T02:00:00Z, false",
        "2099-01-01T00:00:00Z, true"
    })
    void flagsAClockThatIsPlainlyWrong(Instant time, boolean suspect) {
        assertThat(chunk(time).footage().clockSuspect()).isEqualTo(suspect);
    }

    @Test
    void windowsRoundDownBefore1970Too() {
        assertThat(Samples.camera().windowOf(Instant.ofEpochMilli(-1))).isEqualTo(Instant.ofEpochSecond(-10));
    }

    private static DetectedChunk chunk(Instant time, LocatedObject... sightings) {
        Capture capture = new Capture("north", time, TimeSource.EXIF, time.toString());
        List<Frame> frames = IntStream.range(0, 4)
                .mapToObj(i -> Frame.of(GATE, 1, capture, "/" + i, i + ".jpg", new byte[i], NOON))
                .toList();
        return new DetectedChunk(
                new Chunk(GATE, "north", time, frames),
                List.of(sightings),
                new DetectionCoverage(frames.size(), frames.size(), 0, 0));
    }

    private static LocatedObject seen(int frame, String label, float confidence) {
        return new LocatedObject(frame, 0, new DetectedObject(label, confidence, 0, 0, 1, 1));
    }
}
