package dev.weir.operators;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.junit.jupiter.api.Test;

class MarkerFilterTest {
    @Test
    void passesRowsAndMarkersButNotTheWatermarkThatDrainsAJob() throws Exception {
        try (var harness =
                new org.apache.flink.streaming.util.OneInputStreamOperatorTestHarness<>(new MarkerFilter<String>())) {
            harness.open();

            harness.processElement("row", 0);
            harness.processWatermark(5);
            harness.processWatermark(Watermark.MAX_WATERMARK);

            assertThat(harness.getOutput()).containsExactly(new StreamRecord<>("row", 0), new Watermark(5));
        }
    }
}
