package dev.weir.operators.ingest;

import static dev.weir.testing.Samples.GATE;
import static dev.weir.testing.Samples.NOON;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import dev.weir.model.camera.CameraEvent;
import dev.weir.model.camera.Capture;
import dev.weir.model.camera.Chunk;
import dev.weir.model.camera.Clip;
import dev.weir.model.camera.Frame;
import dev.weir.model.camera.PrimaryBlob;
import dev.weir.model.catalog.CatalogRow;
import dev.weir.model.catalog.ReadBack;
import dev.weir.model.catalog.Tombstone;
import dev.weir.model.granule.Granule;
import dev.weir.model.granule.GranuleKey;
import dev.weir.model.granule.RoutedGranule;
import dev.weir.model.reject.BadInputException;
import dev.weir.model.reject.Reject;
import dev.weir.model.reject.RejectCode;
import dev.weir.model.store.SpoolLayout;
import dev.weir.operators.MemoryStores;
import dev.weir.testing.ManualClock;
import dev.weir.testing.Samples;
import dev.weir.testing.TextVideos;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.functions.util.ListCollector;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.streaming.api.operators.co.KeyedCoProcessOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.util.KeyedTwoInputStreamOperatorTestHarness;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** G1: each input passes once, whatever state the job starts with. */
class AdmissionTest {
    @TempDir
    Path dir;

    private final MemoryStores stores = new MemoryStores();
    private KeyedTwoInputStreamOperatorTestHarness<String, CameraEvent, AdmissionUpdate, CameraEvent> harness;

    @BeforeEach
    void open() throws Exception {
        start(null);
    }

    @AfterEach
    void close() throws Exception {
        harness.close();
    }

    @Test
    void holdsAllUntilTheFirstMarkerAndKeepsItsOrder() throws Exception {
        Frame frame = deliver("a", 1);
        CameraEvent closing = CameraEvent.closing(GATE, "north", NOON, NOON);
        harness.processElement1(closing, 0);
        assertThat(harness.extractOutputValues()).isEmpty();

        marker();

        assertThat(harness.extractOutputValues()).containsExactly(CameraEvent.of(frame), closing);
        assertThat(harness.numKeyedStateEntries()).isZero();
        assertThat(harness.numEventTimeTimers()).isZero();
    }

    @Test
    void theLastWatermarkOfADrainedJobAdmitsNothing() throws Exception {
        deliver("a", 1);
        harness.processWatermark2(Watermark.MAX_WATERMARK);

        assertThat(admitted()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRestartWithOldStateOrNoneAdmitsOnlyWhatTheCatalogLacks(boolean withState) throws Exception {
        marker();
        List.of(deliver("cataloged", 1), deliver("open", 1))
                .forEach(frame -> assertThat(admitted()).contains(frame));
        OperatorSubtaskState older = harness.snapshot(1, 0);
        harness.close();
        start(withState ? older : null);

        Frame cataloged = deliver("cataloged", 1);
        Frame rejected = deliver("rejected", 1);
        Frame open = deliver("open", 1);
        catalog(cataloged);
        readBack(ReadBack.of(reject(rejected)));
        assertThat(admitted()).isEmpty();
        marker();

        assertThat(admitted()).containsExactly(open);
        assertThat(stores.spool.objects).containsOnlyKeys(SpoolLayout.staged(open));
    }

    @Test
    void whatWasSettledOrHeldBeforeACheckpointSurvivesIt() throws Exception {
        catalog(deliver("cataloged", 1));
        Frame held = deliver("held", 1);
        OperatorSubtaskState state = harness.snapshot(1, 0);
        harness.close();
        start(state);

        deliver("held", 1);
        marker();

        assertThat(admitted()).containsExactly(held);
    }

    @Test
    void aHeldFrameWhoseEntryWasLostWaitsUntilItIsReadAgainButAHeldRejectIsKept() throws Exception {
        stores.spool.delete(SpoolLayout.staged(deliver("torn", 1)));
        Reject bad = reject(stores.stage("north", 0, "bad.jpg", "bad", 1));
        harness.processElement1(CameraEvent.of(bad), 0);
        OperatorSubtaskState state = harness.snapshot(1, 0);
        harness.close();
        start(state);

        marker();
        assertThat(admitted()).isEmpty();
        assertThat(harness.getSideOutput(Admission.REJECTS))
                .extracting(record -> record.getValue())
                .containsExactly(CatalogRow.of(bad));

        Frame again = deliver("torn", 1);
        assertThat(admitted()).containsExactly(again);
    }

    @Test
    void theSameFrameTwiceIsOneAndKeepsItsInboxEntry() throws Exception {
        marker();
        Frame frame = deliver("a", 1);
        harness.processElement1(CameraEvent.of(stores.stage("north", 0, "copy.jpg", "a", 1)), 0);

        assertThat(admitted()).containsExactly(frame);
        assertThat(stores.spool.objects).containsOnlyKeys(SpoolLayout.staged(frame));
    }

    @Test
    void aRedrivePassesUnlessTheFrameIsCataloged() throws Exception {
        marker();
        Frame first = deliver("a", 1);
        readBack(ReadBack.of(reject(first)));
        assertThat(stores.spool.objects).isEmpty();

        Frame second = deliver("a", 2);
        deliver("a", 1);
        readBack(ReadBack.of(reject(first)));
        assertThat(stores.spool.objects).containsOnlyKeys(SpoolLayout.staged(second));

        catalog(second);
        readBack(ReadBack.of(reject(first)));
        deliver("a", 3);
        assertThat(admitted()).containsExactly(first, second);
        assertThat(stores.spool.objects).isEmpty();
    }

    @Test
    void aSourcesRejectIsRecordedOnceForEachAttempt() throws Exception {
        marker();
        Reject first = reject(stores.stage("north", 0, "a.jpg", "a", 1));
        Reject second = reject(stores.stage("north", 0, "a.jpg", "a", 2));
        harness.processElement1(CameraEvent.of(first), 0);
        harness.processElement1(CameraEvent.of(first), 0);
        readBack(ReadBack.of(first));
        harness.processElement1(CameraEvent.of(first), 0);
        harness.processElement1(CameraEvent.of(second), 0);

        assertThat(harness.getSideOutput(Admission.REJECTS))
                .extracting(row -> Iterables.getOnlyElement(row.getValue().rejects()))
                .containsExactly(first, second);
        assertThat(harness.extractOutputValues()).isEmpty();
    }

    @Test
    void aCatalogedGranuleClearsItsPackingMarkerAndThenItsOwnFrames() throws Exception {
        marker();
        Frame frame = deliver("a", 1);
        Frame other = deliver("b", 1);
        stores.spool.put(SpoolLayout.packing("key"), out -> {});
        stores.spool.put(SpoolLayout.packing("other"), out -> {});

        catalog(frame);

        assertThat(stores.spool.deletes).containsExactly(SpoolLayout.packing("key"), SpoolLayout.staged(frame));
        assertThat(stores.spool.objects).containsOnlyKeys(SpoolLayout.staged(other), SpoolLayout.packing("other"));
    }

    @Test
    void aPurgedFrameStaysOutUntilItIsForgottenUnlessItWasCatalogedAnew() throws Exception {
        Frame gone = stores.stage("north", 0, "a.jpg", "a", 1);
        Frame back = stores.stage("north", 0, "b.jpg", "b", 1);
        Tombstone tombstone = new Tombstone(
                new GranuleKey("gate", "1", "g", 1),
                NOON,
                new Tombstone.Remains(
                        "north", null, "tiering", Map.of(gone.id(), 1, back.id(), 1), List.of(), List.of(), false),
                false);
        readBack(ReadBack.of(tombstone));
        marker();
        deliver("a", 1);
        assertThat(admitted()).isEmpty();

        catalog(back);
        readBack(ReadBack.of(tombstone.asForgotten()));
        deliver("a", 1);
        deliver("b", 1);

        assertThat(admitted()).containsExactly(gone);
    }

    @Test
    void aVideoThatIsCatalogedInPiecesIsStoredWholeOnlyByARedrive() throws Exception {
        marker();
        Frame piece = deliver("piece", 1);
        catalog(piece);

        deliverWhole("known", 1, List.of(piece.id()));
        Frame halfKnown = deliverWhole("half known", 1, List.of(piece.id(), "not cataloged"));
        Frame redriven = deliverWhole("known", 2, List.of(piece.id()));

        assertThat(admitted()).containsExactly(piece, halfKnown, redriven);
        assertThat(harness.getSideOutput(Admission.REJECTS))
                .extracting(row ->
                        Iterables.getOnlyElement(row.getValue().rejects()).code())
                .containsExactly(RejectCode.INCOMPLETE_PIECES);
    }

    private Frame deliverWhole(String id, int attempt, List<String> pieceIds) throws Exception {
        Capture capture = stores.stage("north", 0, "still.jpg", "still", 1).capture();
        Clip clip = new Clip(1, 1, Clip.WHOLE, 1, pieceIds);
        Frame frame = new Frame(GATE, id, attempt, capture, "/a.ts", "a.ts", 1, "sum", NOON, clip, null);
        harness.processElement1(CameraEvent.of(frame), 0);
        return frame;
    }

    private void start(OperatorSubtaskState state) throws Exception {
        harness = new KeyedTwoInputStreamOperatorTestHarness<>(
                new KeyedCoProcessOperator<>(new Admission(
                        Samples.workflow(dir, null, null),
                        stores,
                        (recipe, out) -> {},
                        new TextVideos(),
                        new ManualClock(NOON))),
                Admission::keyOf,
                AdmissionUpdate::key,
                Types.STRING);
        if (state != null) {
            harness.initializeState(state);
        }
        harness.open();
        harness.processWatermark1(Watermark.MAX_WATERMARK);
    }

    private void marker() throws Exception {
        harness.processWatermark2(new Watermark(NOON.toEpochMilli()));
    }

    private Frame deliver(String content, int attempt) throws Exception {
        Frame frame = stores.stage("north", 0, content + ".jpg", content, attempt);
        harness.processElement1(CameraEvent.of(frame), 0);
        return frame;
    }

    private void catalog(Frame frame) throws Exception {
        RoutedGranule sample = Samples.granule("g", NOON, 1, "hot");
        Granule like = sample.granule();
        Granule granule = new Granule(
                like.key(),
                like.site(),
                like.timeline(),
                like.footage(),
                null,
                like.blobs(),
                new PrimaryBlob(new Chunk(GATE, "north", NOON, List.of(frame))).inputs(),
                "key");
        readBack(ReadBack.of(new RoutedGranule(granule, sample.routing()), Samples.NOON));
    }

    private void readBack(ReadBack row) throws Exception {
        List<AdmissionUpdate> rows = new ArrayList<>();
        AdmissionUpdate.from(row, new ListCollector<>(rows));
        for (AdmissionUpdate settled : rows) {
            harness.processElement2(settled, 0);
        }
    }

    private static Reject reject(Frame frame) {
        return frame.rejected(new BadInputException(RejectCode.CORRUPT_IMAGE, "broken"));
    }

    private List<Frame> admitted() {
        return harness.extractOutputValues().stream().map(CameraEvent::frame).toList();
    }
}
