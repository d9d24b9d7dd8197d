package dev.weir.connectors.folder;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.model.camera.Frame;
import dev.weir.model.store.SpoolLayout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A recorder stalls for longer than the file takes to settle. Each line is a piece, and may be half written. */
class FolderFeedStallsTest extends WatchedFolder {
    private final Set<String> cataloged = new HashSet<>();

    @BeforeEach
    void startEmpty() throws IOException {
        Files.createDirectories(root());
        start();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aFileThatGoesOnAddsOnlyWhatIsNew(boolean restartsWithoutState) throws IOException {
        List<String> versions = List.of(
                "one ha",
                "one half\ntwo\nthree ha",
                "one half\ntwo\nthree half\nfour",
                "one half\ntwo\nthree half\nfour");
        for (String version : versions) {
            record(version);
            catalog();
            if (restartsWithoutState) {
                start();
            }
        }

        assertThat(cataloged).hasSize(4);
        assertThat(rejects()).isEmpty();
    }

    @Test
    void aClipThatIsUnderWayKeepsItsBytes() throws IOException {
        record("one ha");
        Frame first = frames().get(0);
        byte[] staged = spool.objects.get(SpoolLayout.staged(first));

        record("one half\ntwo");

        assertThat(spool.objects.get(SpoolLayout.staged(first))).isEqualTo(staged);
        assertThat(frames())
                .extracting(frame -> frame.capture().time())
                .containsExactly(first.capture().time(), first.capture().time().plusSeconds(10));
    }

    @Test
    void aClipThatGrowthWouldChangeNeverWaitsAsItsFile() throws IOException {
        record("one\ntwo");
        record("one\ntwo\nthree\nfour");

        assertThat(frames()).extracting(frame -> frame.stamp() != null).containsExactly(true, false, false, false);
    }

    @Test
    void anotherRecordingUnderTheSameNameIsAllNew() throws IOException {
        record("one\ntwo");
        catalog();
        record("one\nother\nthree");
        catalog();

        assertThat(cataloged).hasSize(5);
    }

    /** Spools outlive releases: mend the code and not the value. */
    @Test
    void aCutListHasThePinnedFields() throws IOException {
        record("one");

        assertThat(spool.below(SpoolLayout.CUTS).values())
                .singleElement()
                .extracting(json -> new String(json, UTF_8).replaceAll(":(\"[^\"]*\"|\\w+)", ""))
                .isEqualTo(
                        "{'source','mount_point','chunk_millis','assumed_start_millis','frames','footage_id','ends':[{'place','frames_before','frames','id','track_bytes':[3],'piece_ids':[]}]}"
                                .replace('\'', '"'));
    }

    @Test
    void aCutListOfFormat1StillTellsTheClipsThatItsFileGave() throws IOException {
        record("one");
        catalog();
        spool.below(SpoolLayout.CUTS)
                .replaceAll((key, list) -> new String(list, UTF_8)
                        .replace(",\"track_bytes\":[3],\"piece_ids\":[]", "")
                        .getBytes(UTF_8));
        record("one\ntwo");
        catalog();

        assertThat(cataloged).hasSize(2);
    }

    @Test
    void aDamagedCutListCostsNoFootage() throws IOException {
        record("one");
        catalog();
        spool.below(SpoolLayout.CUTS).replaceAll((key, list) -> "{}".getBytes(UTF_8));
        record("one\ntwo");

        assertThat(frames()).hasSize(3);
    }

    @Test
    void aCutListGoesWithItsFileUnlessTheDiskMayBeAway() throws IOException {
        Files.delete(record("one"));
        clock.advance(Duration.ofDays(1));
        pass(2);
        assertThat(spool.below(SpoolLayout.CUTS)).hasSize(1);

        shoot("north", 0);
        clock.advance(Duration.ofDays(1));
        pass(2);
        assertThat(spool.below(SpoolLayout.CUTS)).isEmpty();
    }

    @Test
    void aRecordingTakesItsCutListAlongWhenItsFolderIsRenamedWhileNoJobRuns() throws IOException {
        record("one");
        String first = frames().get(0).id();
        catalogAll();
        Files.move(root().resolve("north"), root().resolve("gate"));
        write("gate/live.ts", "one\ntwo".getBytes(UTF_8));

        start();
        pass(23);

        assertThat(frames()).hasSize(2).first().extracting(Frame::id).isEqualTo(first);
        assertThat(spool.below(SpoolLayout.CUTS)).hasSize(1);
    }

    private Path record(String text) throws IOException {
        Path file = write("north/live.ts", text.getBytes(UTF_8));
        pass(23);
        return file;
    }

    private void catalog() {
        frames().forEach(frame -> cataloged.add(frame.id()));
        catalogAll();
    }
}
