package dev.weir.operators.ingest;

import static dev.weir.testing.Samples.GATE;
import static dev.weir.testing.Samples.NOON;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.google.common.collect.Iterables;
import dev.weir.model.camera.CameraEvent;
import dev.weir.model.camera.Capture;
import dev.weir.model.camera.Chunk;
import dev.weir.model.camera.Clip;
import dev.weir.model.camera.ClipContent;
import dev.weir.model.camera.FileStamp;
import dev.weir.model.camera.Frame;
import dev.weir.model.camera.PrimaryBlob;
import dev.weir.model.catalog.CatalogRow;
import dev.weir.model.catalog.ReadBack;
import dev.weir.model.catalog.Tombstone;
import dev.weir.model.granule.Blob;
import dev.weir.model.granule.BlobKind;
import dev.weir.model.granule.FilePart;
import dev.weir.model.granule.Footage;
import dev.weir.model.granule.Granule;
import dev.weir.model.granule.GranuleKey;
import dev.weir.model.granule.RoutedGranule;
import dev.weir.model.granule.Routing;
import dev.weir.model.granule.TimeSource;
import dev.weir.model.granule.Timeline;
import dev.weir.model.ledger.Copy;
import dev.weir.model.ledger.EventType;
import dev.weir.model.ledger.LedgerEvent;
import dev.weir.model.lifecycle.GranuleFacts;
import dev.weir.model.lifecycle.GranuleHistory;
import dev.weir.model.lifecycle.LateBlobs;
import dev.weir.model.lifecycle.LostBlobs;
import dev.weir.model.naming.StoredNames;
import dev.weir.model.reject.BadInputException;
import dev.weir.model.reject.Reject;
import dev.weir.model.reject.RejectCode;
import dev.weir.model.store.Recipe;
import dev.weir.model.store.SpoolLayout;
import dev.weir.operators.MemoryStores;
import dev.weir.testing.ManualClock;
import dev.weir.testing.Samples;
import dev.weir.testing.TextVideos;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.functions.util.ListCollector;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.operators.co.KeyedCoProcessOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.util.KeyedTwoInputStreamOperatorTestHarness;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Admission with files that come again: from a renamed folder, from a second camera, and for a lost chunk. */
class MovesAndRefillsTest {

    @TempDir
    Path dir;

    private final MemoryStores stores = new MemoryStores();
    private final List<Recipe> recipes = new ArrayList<>();
    private KeyedTwoInputStreamOperatorTestHarness<String, CameraEvent, AdmissionUpdate, CameraEvent> harness;
    private GranuleHistory history = GranuleHistory.EMPTY;
    private long marker;
    private byte[] blob;

    @BeforeEach
    void open() throws Exception {
        Admission admission = new Admission(
                Samples.workflow(dir, null, null),
                stores,
                (recipe, out) -> recipes.add(recipe),
                new TextVideos(),
                new ManualClock(NOON));
        harness = new KeyedTwoInputStreamOperatorTestHarness<>(
                new KeyedCoProcessOperator<>(admission), Admission::keyOf, AdmissionUpdate::key, Types.STRING);
        harness.open();
        marker();
    }

    @AfterEach
    void close() throws Exception {
        harness.close();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRenamedFolderAddsNothing(boolean cataloged) throws Exception {
        Frame frame = deliver(write("north/a.jpg", "a"));
        if (cataloged) {
            catalog(frame);
        }

        rename("north", "gate");
        write("north/b.jpg", "the camera goes on");
        Frame again = deliver(file("gate/a.jpg"));

        assertThat(admitted()).containsExactly(frame);
        assertThat(stores.spool.objects).doesNotContainKey(SpoolLayout.staged(again));
    }

    @Test
    void foldersThatSwapTheirNamesAddNothing() throws Exception {
        Frame north = deliver(write("north/a.jpg", "north"));
        Frame south = deliver(write("south/a.jpg", "south"));
        catalog(north);
        catalog(south);

        rename("north", "between");
        rename("south", "north");
        rename("between", "south");
        deliver(file("north/a.jpg"));
        deliver(file("south/a.jpg"));

        assertThat(admitted()).containsExactly(north, south);
    }

    @Test
    void anotherCameraWithTheSameNameTimeAndBytesGivesAnotherFrame() throws Exception {
        Frame north = deliver(write("north/a.jpg", "a"));
        catalog(north);
        Frame beside = deliver(write("south/a.jpg", "a"));
        Files.delete(file("north/a.jpg"));
        Files.delete(file("south/a.jpg"));
        Frame later = deliver(Files.setLastModifiedTime(write("east/a.jpg", "a"), FileTime.from(NOON.plusSeconds(1))));

        assertThat(admitted()).containsExactly(north, beside, later);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aPieceOfAnotherFileWithTheSamePicturesIsNoMovedOne(boolean cataloged) throws Exception {
        Frame north = deliverPiece(write("north/a.mp4", "black"), "black");
        if (cataloged) {
            catalog(north);
        }
        Frame longer = deliverPiece(write("south/a.mp4", "black, and then more"), "black");
        rename("north", "gate");
        Files.delete(file("south/a.mp4"));
        deliverPiece(file("gate/a.mp4"), "black");
        Frame withSound = deliverPiece(write("east/a.mp4", "BLACK"), "BLACK");

        assertThat(admitted()).containsExactly(north, longer, withSound);
    }

    private Frame deliverPiece(Path file, String bytes) throws Exception {
        Frame whole = frameOf(file);
        Frame piece = new Frame(
                        GATE,
                        whole.id(),
                        1,
                        whole.capture(),
                        whole.source(),
                        "a.0001.mp4",
                        bytes.length(),
                        StoredNames.sha256(bytes.getBytes(UTF_8)),
                        NOON,
                        new Clip(1, 1, 1, 1),
                        null)
                .showing(whole.content())
                .being(new FilePart(Files.size(file), NOON, "stamp", 1, 1, false));
        harness.processElement1(CameraEvent.of(piece), 0);
        return piece;
    }

    @Test
    void twoCamerasFilesWithTheSameNameTimeAndFaultAreTwoRejects() throws Exception {
        readBack(ReadBack.of(emptyFile(write("north/a.jpg", "too large"))));
        Reject south = emptyFile(write("south/a.jpg", "too large as well"));

        harness.processElement1(CameraEvent.of(south), 0);

        assertThat(rows()).flatExtracting(CatalogRow::rejects).containsExactly(south);
    }

    @Test
    void aPurgedFrameDoesNotReturnFromARenamedFolder() throws Exception {
        Frame gone = frameOf(write("north/a.jpg", "a"));
        readBack(ReadBack.of(new Tombstone(
                new GranuleKey("gate", "1", "g", 1),
                NOON,
                new Tombstone.Remains("north", null, "age", Map.of(gone.id(), 1), List.of(), List.of(NOON), false),
                false)));

        rename("north", "gate");
        deliver(file("gate/a.jpg"));

        assertThat(admitted()).isEmpty();
    }

    @Test
    void aRejectFollowsItsFileOnce() throws Exception {
        Reject corrupt =
                frameOf(write("north/a.jpg", "a")).rejected(new BadInputException(RejectCode.CORRUPT_IMAGE, "broken"));
        Reject empty = emptyFile(write("north/b.jpg", ""));
        readBack(ReadBack.of(corrupt));
        readBack(ReadBack.of(empty));

        rename("north", "gate");
        for (int i = 0; i < 2; i++) {
            deliver(file("gate/a.jpg"));
            harness.processElement1(CameraEvent.of(emptyFile(file("gate/b.jpg"))), 0);
        }

        assertThat(admitted()).isEmpty();
        assertThat(rows())
                .extracting(
                        row -> Iterables.getOnlyElement(row.rejects()).inputId(),
                        row -> Path.of(Iterables.getOnlyElement(row.rejects()).source()))
                .containsExactly(
                        tuple(corrupt.inputId(), file("gate/a.jpg")), tuple(empty.inputId(), file("gate/b.jpg")));
    }

    @Test
    void aLostChunkIsRefilledOnceAllItsFramesHaveComeAndAgainAfterASecondLoss() throws Exception {
        Granule granule = catalog(deliver(write("north/a.jpg", "a")), deliver(write("north/b.jpg", "b")));
        String key = SpoolLayout.blob(granule.spoolKey(), Footage.STILLS);
        lose(granule.key());
        assertThat(stores.spool.below(SpoolLayout.WANTED).values()).containsExactly("a.jpg/b.jpg".getBytes(UTF_8));

        rename("north", "gate");
        deliver(file("gate/b.jpg"));
        deliver(file("gate/b.jpg"));
        assertThat(rows()).isEmpty();
        deliver(file("gate/a.jpg"));

        assertThat(stores.spool.objects)
                .containsOnlyKeys(key, SpoolLayout.recipe(key))
                .containsEntry(key, blob);
        assertThat(recipes).extracting(recipe -> recipe.chunk().granuleKey()).containsExactly(granule.key());
        fold(rows().get(0).event());
        assertThat(history.revisions().get(0).copies().freed()).isEmpty();

        Copy inSpool = new Copy(Footage.STILLS, Copy.SPOOL, Copy.SPOOL, key);
        stores.spool.delete(key);
        fold(Samples.event(EventType.SPOOL_FREED, granule.key(), inSpool, NOON.minusSeconds(9)));
        deliver(file("gate/a.jpg"));
        deliver(file("gate/b.jpg"));

        assertThat(rows()).extracting(row -> row.event().copy().orderId()).containsExactly("refill-1", "refill-2");
        assertThat(stores.spool.objects).containsEntry(key, blob);
        assertThat(admitted()).hasSize(2);
    }

    @Test
    void aLostClipIsRefilledFromARenamedFolderButOnlyWithItsOwnBytes() throws Exception {
        Granule granule = catalog(deliver(write("north/a.mp4", "clip")));
        lose(granule.key());
        rename("north", "gate");

        deliver(write("gate/a.mp4", "the same pictures, cut to other bytes"));
        assertThat(rows()).isEmpty();
        deliver(write("gate/a.mp4", "clip"));

        assertThat(rows()).extracting(row -> row.event().type()).containsExactly(EventType.REFILLED);
        assertThat(stores.spool.below(SpoolLayout.BLOBS).values()).containsExactly(blob);
        assertThat(admitted()).hasSize(1);
    }

    @Test
    void aLostChunkThatHasRolledOffDoesNotReturn() throws Exception {
        Granule granule = catalog(deliver(write("north/a.jpg", "a")), deliver(write("north/b.jpg", "b")));
        lose(granule.key());
        deliver(file("north/a.jpg"));

        fold(LedgerEvent.ofGranule(EventType.ROLLED_OFF, "operation", granule.key(), "weir", NOON, null));
        deliver(file("north/b.jpg"));

        assertThat(rows()).isEmpty();
        assertThat(stores.spool.objects).isEmpty();
    }

    @Test
    void aLostPieceThatComesAgainWithOtherBytesIsRemadeFromItsFile() throws Exception {
        Path file = write("north/door.mp4", "piece");
        Granule granule = catalog(pieceOf(file, "piece"));
        lose(granule.key());

        Frame again = pieceOf(file, "piece with tags");
        stores.spool.put(SpoolLayout.staged(again), out -> out.write("piece with tags".getBytes(UTF_8)));
        harness.processElement1(CameraEvent.of(again), 0);

        assertThat(stores.spool.objects.get(SpoolLayout.blob("spooled", "video.mp4")))
                .isEqualTo(blob);
    }

    private static Frame pieceOf(Path file, String content) throws IOException {
        String sha256 = StoredNames.sha256(content.getBytes(UTF_8));
        Clip clip = new Clip(1, 1, 1, 10_000);
        return new Frame(
                GATE,
                "piece",
                1,
                frameOf(file).capture(),
                file.toString(),
                "door.0001.mp4",
                content.length(),
                sha256,
                NOON,
                clip,
                null);
    }

    @Test
    void aRefillThatARollOffOvertakesLeavesNoBlob() throws Exception {
        Granule granule = catalog(deliver(write("north/a.jpg", "a")));
        lose(granule.key());
        deliver(file("north/a.jpg"));
        LedgerEvent refilled = rows().get(0).event();
        assertThat(LateBlobs.undo(history, refilled, NOON)).isEmpty();

        GranuleHistory gone = new GranuleHistory(List.of(), 1, 1, List.of(), List.of(), 0);
        LedgerEvent undone = Iterables.getOnlyElement(LateBlobs.undo(gone, refilled, NOON));
        readBack(ReadBack.of(undone));

        assertThat(stores.spool.below(SpoolLayout.BLOBS)).isEmpty();
        assertThat(history.with(refilled)
                        .with(undone)
                        .revisions()
                        .get(0)
                        .copies()
                        .freed())
                .containsExactly(Footage.STILLS);
    }

    private void lose(GranuleKey granule) throws Exception {
        String name = history.revisions().get(0).facts().blobs().get(0).name();
        for (EventType type : List.of(EventType.STORED, EventType.SPOOL_FREED, EventType.COPY_LOST)) {
            fold(Samples.event(type, granule, new Copy(name, "hot", "copy-1", "key"), NOON));
        }
        marker();
    }

    /** Does what Lifecycle does with a row of the ledger. */
    private void fold(LedgerEvent event) throws Exception {
        GranuleHistory before = history;
        history = history.with(event);
        List<AdmissionUpdate> news = new ArrayList<>();
        LostBlobs.change(before, history).ifPresent(loss -> AdmissionUpdate.fromLoss(loss, new ListCollector<>(news)));
        for (AdmissionUpdate settled : news) {
            harness.processElement2(settled, 0);
        }
    }

    private Granule catalog(Frame... frames) throws Exception {
        Chunk chunk = new Chunk(GATE, frames[0].capture().camera(), NOON, List.of(frames));
        PrimaryBlob primary = new PrimaryBlob(chunk);
        ByteArrayOutputStream tar = new ByteArrayOutputStream();
        primary.write((frame, out) -> Files.copy(Path.of(frame.source()), out), tar);
        blob = tar.toByteArray();
        Granule granule = new Granule(
                chunk.granuleKey(),
                "local",
                new Timeline(NOON, NOON, NOON, null, NOON, NOON),
                new Footage(chunk.camera(), frames.length, Map.of(), 0, false),
                null,
                List.of(new Blob(primary.name(), BlobKind.PRIMARY, blob.length, StoredNames.sha256(blob))),
                primary.inputs(),
                "spooled");
        RoutedGranule row = new RoutedGranule(granule, new Routing(2, "hot", "route 2"));
        history = GranuleHistory.EMPTY.with(GranuleFacts.of(row));
        readBack(ReadBack.of(row, NOON));
        return granule;
    }

    private void readBack(ReadBack row) throws Exception {
        List<AdmissionUpdate> news = new ArrayList<>();
        AdmissionUpdate.from(row, new ListCollector<>(news));
        for (AdmissionUpdate settled : news) {
            harness.processElement2(settled, 0);
        }
    }

    private Frame deliver(Path file) throws Exception {
        Frame frame = frameOf(file);
        stores.spool.objects.put(SpoolLayout.staged(frame), Files.readAllBytes(file));
        harness.processElement1(CameraEvent.of(frame), 0);
        return frame;
    }

    private static Frame frameOf(Path file) throws IOException {
        Capture capture = new Capture(file.getParent().getFileName().toString(), NOON, TimeSource.EXIF, "noon");
        if (file.toString().endsWith(".mp4")) {
            ClipContent content = new ClipContent(0, "pictures");
            byte[] bytes = Files.readAllBytes(file);
            return new Frame(
                            GATE,
                            content.idAt(capture.camera(), "noon"),
                            1,
                            capture,
                            file.toString(),
                            "a.mp4",
                            bytes.length,
                            StoredNames.sha256(bytes),
                            NOON,
                            new Clip(1, 1, Clip.WHOLE, 1),
                            null)
                    .showing(content);
        }
        return Frame.of(
                        GATE,
                        1,
                        capture,
                        file.toString(),
                        file.getFileName().toString(),
                        Files.readAllBytes(file),
                        NOON)
                .from(new FileStamp(Files.size(file), 0, "/"));
    }

    private static Reject emptyFile(Path file) {
        String camera = file.getParent().getFileName().toString();
        return new Reject(
                GATE, file.toString(), StoredNames.hash(file), 1, camera, NOON, RejectCode.EMPTY_FILE, "empty", NOON);
    }

    private Path write(String name, String text) throws IOException {
        Files.createDirectories(file(name).getParent());
        return Files.setLastModifiedTime(Files.writeString(file(name), text), FileTime.from(NOON));
    }

    private void rename(String from, String to) throws IOException {
        Files.move(file(from), file(to));
    }

    private Path file(String name) {
        return dir.resolve("cameras").resolve(name);
    }

    private void marker() throws Exception {
        harness.processBothWatermarks(new Watermark(++marker));
    }

    private List<Frame> admitted() {
        return harness.extractOutputValues().stream().map(CameraEvent::frame).toList();
    }

    private List<CatalogRow> rows() {
        var rows = harness.getSideOutput(Admission.REJECTS);
        return rows == null
                ? List.of()
                : rows.stream().map(row -> row.getValue()).toList();
    }
}
