package dev.weir.operators.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ChunkSpreaderTest {
    @Test
    void evensOutFramesWhenABusyAndASparseCameraTakeTurns() {
        ChunkSpreader spreader = new ChunkSpreader();
        int[] given = new int[2];
        for (int i = 0; i < 200; i++) {
            int frames = i % 2 == 0 ? 100 : 1;
            given[spreader.partition(new ChunkSpreader.Load(frames, ""), 2)] += frames;
        }

        assertThat(Math.abs(given[0] - given[1])).isLessThanOrEqualTo(100);
    }
}
