package dev.weir.operators.commit;

import static dev.weir.testing.Samples.NOON;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.model.catalog.CatalogRow;
import dev.weir.model.granule.RoutedGranule;
import dev.weir.model.vision.DetectedObject;
import dev.weir.model.vision.Detection;
import dev.weir.testing.Samples;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.streaming.util.TwoInputStreamOperatorTestHarness;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CommitterTest {
    private final RecordingWriter catalog = new RecordingWriter();
    private final Committer committer = new Committer(catalog, Duration.ofSeconds(1), Duration.ofSeconds(3));
    private TwoInputStreamOperatorTestHarness<CatalogRow, String, Void> harness;

    @BeforeEach
    void open() throws Exception {
        harness = new TwoInputStreamOperatorTestHarness<>(committer);
        harness.open();
        harness.setProcessingTime(0);
    }

    @AfterEach
    void close() throws Exception {
        catalog.down = false;
        catalog.takenOver = false;
        harness.processElement2("closing", 0);
        harness.close();
    }

    @Test
    void commitsTogetherTheRowsThatCameWithinTheDelay() throws Exception {
        harness.processElement2("token", 0);
        CatalogRow first = add("a");
        harness.setProcessingTime(999);
        CatalogRow second = add("b");
        assertThat(catalog.commits).isEmpty();

        harness.setProcessingTime(1000);
        CatalogRow third = add("c");
        harness.setProcessingTime(2000);

        assertThat(catalog.commits).containsExactly(List.of(first, second), List.of(third));
    }

    @Test
    void rowsThatComeWithoutAPauseAreCommittedLessOftenUntilTheNextPause() throws Exception {
        harness.processElement2("token", 0);
        for (int second = 10; second < 21; second++) {
            harness.setProcessingTime(1000L * second);
            add("at " + second);
        }
        harness.setProcessingTime(21_000);
        harness.setProcessingTime(22_000);
        add("after a pause");
        harness.setProcessingTime(23_000);

        assertThat(catalog.commits).extracting(List::size).containsExactly(1, 1, 1, 1, 1, 3, 3, 1);
    }

    @Test
    void commitsBeforeABarrierAndNeverWhenIdle() throws Exception {
        harness.processElement2("token", 0);
        harness.prepareSnapshotPreBarrier(1);
        CatalogRow row = add("a");
        harness.prepareSnapshotPreBarrier(2);
        assertThat(catalog.commits).containsExactly(List.of(row));

        harness.setProcessingTime(60_000);
        harness.prepareSnapshotPreBarrier(3);

        assertThat(catalog.commits).hasSize(1);
        assertThat(harness.getProcessingTimeService().getNumActiveTimers()).isZero();
    }

    @Test
    void rowsWaitForTheTokenAndLetNoCheckpointPass() throws Exception {
        CatalogRow row = add("a");
        harness.setProcessingTime(60_000);
        assertThatThrownBy(() -> harness.prepareSnapshotPreBarrier(1)).hasMessage("rows came before the writer token");
        assertThat(catalog.commits).isEmpty();

        harness.processElement2("token", 0);
        harness.setProcessingTime(61_000);

        assertThat(catalog.token).isEqualTo("token");
        assertThat(catalog.commits).containsExactly(List.of(row));
    }

    @Test
    void aFullBufferIsCommittedAtOnce() throws Exception {
        harness.processElement2("token", 0);
        RoutedGranule granule = Samples.granule("a", NOON, 1, "hot");
        Detection car = new Detection(
                granule.granule().key(),
                "north",
                "a.jpg",
                NOON,
                new DetectedObject("car", 1, 0, 0, 1, 1),
                "object_detector");

        harness.processElement1(CatalogRow.of(granule, Collections.nCopies(50_000, car)), 0);

        assertThat(catalog.commits).hasSize(1);
    }

    @Test
    void anOutageRestartsTheJobAndATakeoverEndsIt() throws Exception {
        harness.processElement2("token", 0);
        add("a");

        catalog.down = true;
        assertThatThrownBy(() -> harness.prepareSnapshotPreBarrier(1))
                .isInstanceOf(IllegalStateException.class)
                .hasMessage("the catalog is down");
        catalog.takenOver = true;
        assertThatThrownBy(() -> harness.prepareSnapshotPreBarrier(2))
                .isInstanceOf(SuppressRestartsException.class)
                .hasRootCauseMessage("taken over");
    }

    private CatalogRow add(String id) throws Exception {
        CatalogRow row = CatalogRow.of(Samples.granule(id, NOON, 1, "hot"), List.of());
        harness.processElement1(row, 0);
        return row;
    }
}
