package dev.weir.connectors.inbox;

import static dev.weir.testing.Samples.GATE;
import static dev.weir.testing.Samples.NOON;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.model.camera.Capture;
import dev.weir.model.camera.Frame;
import dev.weir.model.granule.TimeSource;
import dev.weir.model.store.SpoolLayout;
import dev.weir.testing.ManualClock;
import dev.weir.testing.MemoryStore;
import dev.weir.testing.Samples;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.InstantSource;
import java.time.ZoneOffset;
import org.junit.jupiter.api.Test;

class SpoolGateTest {
    private static final int BYTES = 20_000;
    private static final Frame FRAME = new Frame(
            GATE,
            "f1",
            0,
            new Capture("north", NOON, TimeSource.PATH, ""),
            "/a.jpg",
            "a.jpg",
            BYTES,
            "sum",
            NOON,
            null,
            null);

    private final ManualClock time = new ManualClock(NOON);
    private final MemoryStore spool = new MemoryStore("spool");
    private final SpoolGate gate =
            new SpoolGate(spool, Samples.workflow(Path.of("/site"), 100_000L, null), GATE, slowMachine());

    @Test
    void aFrameThatWasCatalogedSinceTheLastMeasurementCountsAsABlobToDrain() throws IOException {
        spool.objects.put(SpoolLayout.staged(FRAME), new byte[BYTES]);
        gate.admitted(FRAME, true);
        assertThat(gate.hasRoom(BYTES, true)).isFalse();
        assertThat(gate.nothingToDrain()).isTrue();

        spool.objects.clear();
        spool.objects.put(SpoolLayout.blob("chunk", "frames.tar"), new byte[BYTES]);
        gate.listInbox();

        assertThat(gate.hasRoom(BYTES, true)).isFalse();
        assertThat(gate.nothingToDrain()).isFalse();

        spool.objects.clear();
        time.advance(Duration.ofMinutes(1));
        assertThat(gate.hasRoom(BYTES, true)).isTrue();
    }

    /** A second passes between any two readings, so that the gate finds measuring slow and does it rarely. */
    private Clock slowMachine() {
        InstantSource ticking = () -> {
            time.advance(Duration.ofSeconds(1));
            return time.instant();
        };
        return ticking.withZone(ZoneOffset.UTC);
    }
}
