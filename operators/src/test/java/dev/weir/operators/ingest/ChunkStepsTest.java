package dev.weir.operators.ingest;

import static dev.weir.testing.Samples.GATE;
import static dev.weir.testing.Samples.NOON;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.weir.model.camera.Chunk;
import dev.weir.model.camera.Clip;
import dev.weir.model.camera.Frame;
import dev.weir.model.granule.Blob;
import dev.weir.model.granule.BlobKind;
import dev.weir.model.granule.FilePart;
import dev.weir.model.granule.Footage;
import dev.weir.model.granule.Granule;
import dev.weir.model.granule.GranuleFlag;
import dev.weir.model.granule.GranuleInput;
import dev.weir.model.naming.StoredNames;
import dev.weir.model.reject.Reject;
import dev.weir.model.reject.RejectCode;
import dev.weir.model.store.SpoolLayout;
import dev.weir.model.vision.Detection;
import dev.weir.model.vision.Picture;
import dev.weir.model.workflow.FilterGraph;
import dev.weir.model.workflow.Invalidation;
import dev.weir.operators.MemoryStores;
import dev.weir.testing.ManualClock;
import dev.weir.testing.Samples;
import dev.weir.testing.Scenes;
import dev.weir.testing.TextFrame;
import dev.weir.testing.TextVideos;
import dev.weir.vision.encode.ImageEncoder;
import java.awt.image.BufferedImage;
import java.awt.image.DataBufferByte;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.flink.streaming.api.functions.ProcessFunction;
import org.apache.flink.streaming.api.operators.ProcessOperator;
import org.apache.flink.streaming.util.OneInputStreamOperatorTestHarness;
import org.junit.jupiter.api.Test;

/** From the DataReader to the Packer. */
class ChunkStepsTest {
    private final MemoryStores stores = new MemoryStores();
    private final IngestParts parts = new IngestParts(
            Samples.workflow(Path.of("site"), null, null),
            stores,
            new TextVision(),
            new TextVideos(),
            (found, site, now) -> found.toString().getBytes(UTF_8),
            new ManualClock(NOON.plusSeconds(60)));
    private final List<Reject> rejects = new ArrayList<>();

    @Test
    void oneBadFrameCostsOneFrame() throws Exception {
        List<Frame> frames = Stream.of("junk", "car", "corrupt", "vanished", "damaged", "person")
                .map(text -> stores.stage("north", 0, text + ".jpg", text, 1))
                .toList();
        stores.spool.delete(SpoolLayout.staged(frames.get(3)));
        stores.spool.damage(SpoolLayout.staged(frames.get(4)));

        FilterPass packed = pack(frames);

        assertThat(rejects)
                .extracting(Reject::source, Reject::code, Reject::message)
                .containsExactly(
                        tuple("/north/junk.jpg", RejectCode.NOT_AN_IMAGE, "no image"),
                        tuple("/north/vanished.jpg", RejectCode.INPUT_VANISHED, "the frame was deleted from the spool"),
                        tuple(
                                "/north/damaged.jpg",
                                RejectCode.UNREADABLE_FILE,
                                "the frame was damaged while it lay in the spool"),
                        tuple("/north/corrupt.jpg", RejectCode.CORRUPT_IMAGE, "bad pixels"));
        assertThat(packed.findings().detections())
                .extracting(Detection::frame, found -> found.object().label())
                .containsExactly(tuple("car.jpg", "car"), tuple("person.jpg", "person"));
        assertThat(packed.granule().footage().humanPercent()).isEqualTo(50);
        assertThat(untar(packed)).containsOnlyKeys("car.jpg", "person.jpg");
        assertThat(blob(packed, "thumbnail.jpg")).isEqualTo(thumbnailOf("person"));
    }

    @Test
    void countsEveryObjectButEachFrameWithPeopleOnce() throws Exception {
        assertThat(packScene("-", "person@0.5,person@0.6", "car", "-").granule().footage())
                .isEqualTo(new Footage("north", 4, Map.of("person", 2, "car", 1), 25, false));
        assertThat(packScene("-", "-", "-", "-").granule().footage())
                .isEqualTo(new Footage("north", 4, Map.of(), 0, false));
    }

    @Test
    void theThumbnailShowsTheClearestPersonElseObjectElseTheMiddle() throws Exception {
        assertThat(blob(packScene("car@0.9", "person@0.6", "-", "person@0.500"), "thumbnail.jpg"))
                .isEqualTo(thumbnailOf("person@0.6"))
                .isNotEqualTo(thumbnailOf("person@0.500"));
        assertThat(blob(packScene("car@0.5", "-", "-", "dog@0.6"), "thumbnail.jpg"))
                .isEqualTo(thumbnailOf("dog@0.6"));
        assertThat(blob(packScene("-", "-", "-middle", "-"), "thumbnail.jpg")).isEqualTo(thumbnailOf("-middle"));
    }

    @Test
    void aClipIsStoredAsItIsAndLookedAtTwiceASecond() throws Exception {
        String text = "car x x x x person x x x x car x";

        FilterPass packed = pack(List.of(clip("Door.MKV", text)));

        assertThat(packed.granule().footage())
                .isEqualTo(new Footage("north", 12, 3, Map.of("car", 2, "person", 1), 100.0 / 3, false, 0, List.of()));
        assertThat(packed.granule().timeline().endTime()).isEqualTo(NOON.plusMillis(1100));
        assertThat(packed.findings().detections())
                .extracting(Detection::frame, Detection::frameTime)
                .containsExactly(
                        tuple("Door.MKV", NOON),
                        tuple("Door.MKV", NOON.plusMillis(500)),
                        tuple("Door.MKV", NOON.plusSeconds(1)));
        assertThat(blob(packed, "video.mkv")).asString(UTF_8).isEqualTo(text);
        assertThat(blob(packed, "thumbnail.jpg")).isEqualTo(thumbnailOf("person"));
    }

    @Test
    void aClipThatDoesNotDecodeWhollyIsKeptAndFlagged() throws Exception {
        for (String text : List.of(" ", "empty junk empty")) {
            Footage footage = pack(List.of(clip("a.mp4", text))).granule().footage();

            assertThat(footage.flags()).containsExactly(GranuleFlag.UNDECODABLE);
            assertThat(footage.humanPercent()).isZero();
        }
        assertThat(rejects).isEmpty();
    }

    @Test
    void aChunkOfBadFramesMakesNoGranule() throws Exception {
        assertThat(run(reader(), chunk(List.of(stores.stage("north", 0, "a.jpg", "junk", 1)))))
                .isEmpty();
        assertThat(rejects).hasSize(1);
    }

    @Test
    void aSpoolThatIsDownRejectsNothing() {
        Chunk chunk = chunk(List.of(stores.stage("north", 0, "a.jpg", "car", 1)));
        stores.spool.down = true;

        assertThatThrownBy(() -> run(reader(), chunk))
                .isInstanceOf(IOException.class)
                .hasMessage("spool is down");
    }

    @Test
    void theTarHoldsEachFileByteForByteUnderANameOfItsOwn() throws Exception {
        String longName = "x".repeat(240) + ".jpg";
        List<String> names = List.of(longName, "Entrée 門.JPG", "a.jpg", "a.jpg", "A.JPG", "a~2.jpg", "bare", "bare");
        List<Frame> frames = IntStream.range(0, names.size())
                .mapToObj(i -> stores.stage("north", i, names.get(i), "-" + ("é\0" + i).repeat(128 * i + 1), 1))
                .toList();

        FilterPass packed = pack(frames);

        Map<String, byte[]> files = untar(packed);
        assertThat(files.keySet())
                .containsExactly(longName, "Entrée 門.JPG", "a.jpg", "a~2.jpg", "A~3.JPG", "a~2~2.jpg", "bare", "bare~2")
                .containsExactlyElementsOf(packed.granule().inputs().stream()
                        .map(GranuleInput::name)
                        .toList());
        assertThat(files.values())
                .containsExactlyElementsOf(frames.stream()
                        .map(frame -> stores.spool.objects.get(SpoolLayout.staged(frame)))
                        .toList());
    }

    @Test
    void blobsAreAsTheGranuleSaysAndFollowThePackingMarker() throws Exception {
        FilterPass packed = pack(List.of(
                stores.stage("north", -2_000_000_000, "1962.jpg", "car", 1),
                stores.stage("north", 3, "b.jpg", "dog", 1)));

        Granule granule = packed.granule();
        assertThat(granule.blobs())
                .extracting(Blob::name, Blob::kind)
                .containsExactly(
                        tuple("frames.tar", BlobKind.PRIMARY),
                        tuple("detections.parquet", BlobKind.DERIVED),
                        tuple("thumbnail.jpg", BlobKind.DERIVED));
        for (Blob blob : granule.blobs()) {
            assertThat(blob.sizeBytes()).isEqualTo(blob(packed, blob.name()).length);
            assertThat(blob.sha256()).isEqualTo(StoredNames.sha256(blob(packed, blob.name())));
        }
        assertThat(stores.spool.puts).hasSize(4).startsWith(SpoolLayout.packing(granule.spoolKey()));
        assertThat(stores.spool.list(SpoolLayout.INBOX)).hasSize(2);
        assertThat(granule.timeline().beginTime()).isEqualTo(NOON.minusSeconds(2_000_000_000));
        assertThat(granule.timeline().endTime()).isEqualTo(NOON.plusSeconds(3));
    }

    @Test
    void footageThatIsDueIsFlaggedUnlessItsFileIsOldToo() throws Exception {
        Frame old = stores.stage("north", -86_400 * 40, "a.jpg", "car", 1);
        Frame fromKafka = new Frame(
                GATE,
                old.id(),
                1,
                old.capture(),
                "kafka://t/0/1",
                "a.jpg",
                old.sizeBytes(),
                old.sha256(),
                NOON,
                null,
                null);

        assertThat(flagsOf(fromKafka)).containsExactly(GranuleFlag.DUE_ON_ARRIVAL);
        assertThat(flagsOf(fromKafka.being(new FilePart(3, NOON, "s", 0, 0, true))))
                .containsExactly(GranuleFlag.DUE_ON_ARRIVAL);
        assertThat(flagsOf(fromKafka.being(new FilePart(3, old.capture().time(), "s", 0, 0, true))))
                .isEmpty();
    }

    private List<GranuleFlag> flagsOf(Frame frame) throws Exception {
        PriorityRouter router = new PriorityRouter(
                Samples.withRolloff(
                        Samples.workflow(Path.of("site"), null, null),
                        Scenes.rolloff(Duration.ZERO, new Invalidation.ScienceDate(Duration.ofDays(30)))),
                stores,
                null);
        router.open(null);
        return router.map(pack(List.of(frame))).granule().granule().footage().flags();
    }

    private FilterPass pack(List<Frame> frames) throws Exception {
        FilterPass pass = run(reader(), chunk(frames)).get(0);
        for (String id : FilterGraph.FOR_FOOTAGE.ids()) {
            pass = run(new FilterStep(parts, id), pass).get(0);
        }
        assertThat(pass.findings().failures()).isEmpty();
        return run(new Packer(parts), pass).get(0);
    }

    private <T> List<FilterPass> run(ProcessFunction<T, FilterPass> step, T input) throws Exception {
        try (var harness = new OneInputStreamOperatorTestHarness<>(new ProcessOperator<>(step))) {
            harness.open();
            harness.processElement(input, 0);
            var bad = harness.getSideOutput(DataReader.REJECTS);
            if (bad != null) {
                bad.forEach(row -> rejects.addAll(row.getValue().rejects()));
            }
            return harness.extractOutputValues();
        }
    }

    private FilterPass packScene(String... frames) throws Exception {
        return pack(IntStream.range(0, frames.length)
                .mapToObj(i -> stores.stage("north", i, i + ".jpg", frames[i], 1))
                .toList());
    }

    private static byte[] thumbnailOf(String text) {
        Picture picture = new TextFrame(text).picture(1, false);
        BufferedImage image = new BufferedImage(picture.width(), picture.height(), BufferedImage.TYPE_3BYTE_BGR);
        picture.bgr().get(((DataBufferByte) image.getRaster().getDataBuffer()).getData());
        return ImageEncoder.jpeg(image);
    }

    private Frame clip(String name, String text) {
        Frame staged = stores.stage("north", 0, name, text, 1);
        return new Frame(
                GATE,
                staged.id(),
                1,
                staged.capture(),
                staged.source(),
                name,
                staged.sizeBytes(),
                staged.sha256(),
                staged.receivedAt(),
                new Clip(12, 1200, Clip.WHOLE, 10_000),
                null);
    }

    private DataReader reader() {
        return new DataReader(parts);
    }

    private static Chunk chunk(List<Frame> frames) {
        return new Chunk(GATE, "north", NOON, frames);
    }

    private byte[] blob(FilterPass packed, String name) {
        return stores.spool.objects.get(SpoolLayout.blob(packed.granule().spoolKey(), name));
    }

    private Map<String, byte[]> untar(FilterPass packed) throws IOException {
        Map<String, byte[]> files = new LinkedHashMap<>();
        try (var tar = new TarArchiveInputStream(new ByteArrayInputStream(blob(packed, "frames.tar")), "UTF-8")) {
            for (TarArchiveEntry file = tar.getNextEntry(); file != null; file = tar.getNextEntry()) {
                files.put(file.getName(), tar.readAllBytes());
            }
        }
        return files;
    }
}
