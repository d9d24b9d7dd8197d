package dev.weir.filters.transform;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.weir.filters.FilterFolder;
import dev.weir.filters.content.SourceFile;
import dev.weir.filters.content.StoredChunk;
import dev.weir.model.camera.PrimaryBlob;
import dev.weir.model.granule.BlobKind;
import dev.weir.model.granule.Footage;
import dev.weir.model.ledger.Copy;
import dev.weir.model.lifecycle.TransferEffect;
import dev.weir.model.lifecycle.TransferOrder;
import dev.weir.model.workflow.Workflow;
import dev.weir.testing.Samples;
import dev.weir.vision.video.FfmpegVideos;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A transform that returns has let the original go, so each wrong one must throw. */
class FilterTransformsTest {
    private static final String CODE = """
        def shorter(originals, replacements):
            return os.path.getsize(replacements[0].path) < os.path.getsize(originals[0].path)

        def work(granule, out, how):
            first = granule.files[0]
            data = open(first.path, "rb").read()
            if how == "thin":
                out.replace(first.name, open(granule.files[2].path, "rb").read())
                out.drop(granule.files[1].name)
            if how == "drop": out.drop(granule.files[1].name)
            if how == "copy": out.replace(first.name, data)
            if how == "halve": out.replace(first.name, data[:len(data) // 2])
            if how == "empty": out.replace(first.name, b"")
            if how == "rename": out.replace("other", data)
            if how == "clear": [out.drop(file.name) for file in granule.files]
            if how == "die":
                out.replace(first.name, data)
                os._exit(1)

        @weir.filter(replaces=True)
        def plain(granule, out, how): work(granule, out, how)

        @weir.filter(replaces=True, check=shorter)
        def checked(granule, out, how): work(granule, out, how)
        """;
    private static final List<byte[]> STILLS =
            List.of(FilterFolder.still(1), FilterFolder.still(2), FilterFolder.still(3));

    @TempDir
    Path root;

    @Test
    void stillsAreReplacedDroppedOrKept() throws IOException {
        try (StoredChunk chunk =
                new StoredChunk(Footage.STILLS, transform(Footage.STILLS, "plain", "thin"), List.of(), Samples.NOON)) {
            assertThat(chunk.files())
                    .extracting(SourceFile::name, SourceFile::time)
                    .containsExactly(tuple("0.png", Samples.NOON), tuple("2.png", Samples.NOON.plusSeconds(2)));
            assertThat(chunk.files())
                    .allSatisfy(file -> assertThat(file.bytes().get()).hasBinaryContent(STILLS.get(2)));
        }
    }

    @Test
    void aClipThatDecodesAndAFileThatPassesItsCheckAreTaken() throws IOException {
        assertThat(transform("video.mp4", "plain", "copy")).hasBinaryContent(FilterFolder.clip());
        assertThat(transform("data.nc", "checked", "halve")).hasContent("1234");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        frames.tar | plain   | halve  | its 0.png does not decode
        frames.tar | plain   | clear  | it dropped every still
        frames.tar | plain   | rename | has no file other
        frames.tar | plain   | die    | exited with the status 1
        frames.tar | checked | copy   | its check
        frames.tar | checked | drop   | its check
        video.mp4  | plain   | halve  | does not decode
        video.mp4  | plain   | clear  | only a still can be dropped
        data.nc    | plain   | halve  | declares no check
        data.nc    | checked | copy   | its check
        data.nc    | checked | empty  | is empty
        """)
    void theOriginalIsKept(String blob, String function, String how, String cause) {
        assertThatThrownBy(() -> transform(blob, function, how)).hasMessageContainingAll("the original is kept", cause);
        assertThat(root.resolve("result")).doesNotExist();
    }

    private Path transform(String blob, String function, String how) throws IOException {
        FilterFolder folder = new FilterFolder(root);
        folder.python(CODE);
        Workflow workflow = folder.load("""
            tiers: [{name: hot, tiering: {after: 1d, to: cold, transform: {python: "own.py:%s", options: {how: %s}}}}, {name: cold}]
            collections: [{name: gate, source: {folder: in}}]
            """.formatted(function, how));
        TransferOrder order = new TransferOrder(
                TransferEffect.STORE,
                Samples.granule("g", Samples.NOON, 1, "hot").granule().key(),
                Samples.blob("g", blob, BlobKind.PRIMARY),
                "",
                new Copy(blob, "cold", "order", "key"),
                "uplink",
                1,
                Samples.NOON,
                null,
                "",
                null);
        Path result = root.resolve("result");
        Files.deleteIfExists(result);
        try (FilterTransforms transforms =
                new FilterTransforms(workflow, new FilterFolder.CountingVision(), new FfmpegVideos())) {
            transforms.apply(workflow.tiers().get(0).tiering().transform(), order, original(blob), result, () -> {});
        }
        return result;
    }

    private Path original(String blob) throws IOException {
        Path file = root.resolve("original");
        if (!blob.equals(Footage.STILLS)) {
            return Files.write(file, blob.startsWith(Footage.VIDEO) ? FilterFolder.clip() : "12345678".getBytes(UTF_8));
        }
        try (TarArchiveOutputStream tar = PrimaryBlob.newTar(Files.newOutputStream(file))) {
            for (int i = 0; i < STILLS.size(); i++) {
                tar.putArchiveEntry(PrimaryBlob.entry(i + ".png", STILLS.get(i).length, Samples.NOON.plusSeconds(i)));
                tar.write(STILLS.get(i));
                tar.closeArchiveEntry();
            }
        }
        return file;
    }
}
