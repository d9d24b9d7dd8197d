package dev.weir.model.camera;

import static dev.weir.testing.Samples.GATE;
import static dev.weir.testing.Samples.NOON;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.model.granule.Granule;
import dev.weir.model.granule.TimeSource;
import dev.weir.testing.Samples;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChunkGranuleTest {

    @ParameterizedTest
    @CsvSource({
        "1970-01-01T00:00:05Z, true",
        "2000-01-01T00:00:00Z, true",
        "2015-06-01T00:00:00Z, false",
        "2026-05-02T02:00:00Z, false",
        "2099-01-01T00:00:00Z, true"
    })
    void flagsAClockThatIsPlainlyWrong(Instant time, boolean suspect) {
        assertThat(granule(time).footage().clockSuspect()).isEqualTo(suspect);
    }

    @Test
    void windowsRoundDownBefore1970Too() {
        assertThat(Samples.camera().windowOf(Instant.ofEpochMilli(-1))).isEqualTo(Instant.ofEpochSecond(-10));
    }

    private static Granule granule(Instant time) {
        Capture capture = new Capture("north", time, TimeSource.EXIF, time.toString());
        List<Frame> frames = IntStream.range(0, 4)
                .mapToObj(i -> Frame.of(GATE, 1, capture, "/" + i, i + ".jpg", new byte[i], NOON))
                .toList();
        return ChunkGranule.provisional(new Chunk(GATE, "north", time, frames), "depot", "key", NOON);
    }
}
