package dev.weir.app.console;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import dev.weir.app.Site;
import dev.weir.app.WithSite;
import dev.weir.model.vision.DecodedFrame;
import dev.weir.model.vision.Playback;
import dev.weir.testing.Folders;
import dev.weir.testing.Prerequisites;
import dev.weir.vision.video.FfmpegVideos;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Real video from a folder to the catalog, back to a folder, and into the console. */
class SampleVideoIT extends WithSite {
    private static final String LOBBY = "one-by-one-person-detection.mp4";

    /** From and to which second, as labelled by a model. */
    private static final int[][] VISITS = {{7, 19}, {23, 44}, {51, 69}, {75, 87}, {94, 119}, {124, 135}};

    @Test
    void findsEachVisitAndGivesEveryFrameBack() throws Exception {
        Path lobby = copy(LOBBY, "lobby/20260501_120000.mp4");
        copy("car-detection.mp4", "road/cars.mp4");
        Files.write(site.cameras.resolve("road/cut-off.mp4"), Arrays.copyOf(Files.readAllBytes(lobby), 100));
        String workflow = site.workflow("", "detect_fps: 2");
        assertThat(site.weir("check", workflow).out()).contains("3 videos", "container");

        Site.InProcess job = site.startInProcess("run", workflow);
        job.until(() -> {
            Thread.sleep(1000);
            return site.count("live_granules WHERE state = 'stored'") == 14 + 2 + 1;
        });

        assertThat(
                        site.column(
                                "SELECT concat_ws(' ', camera, sum(frame_count), sum(frames_inferred + frames_reused), strftime(min(begin_time), '%c'), max(priority)) FROM granules WHERE frame_count > 0 GROUP BY camera ORDER BY 1"))
                .satisfiesExactly(
                        row -> assertThat(row).startsWith("lobby 1394 279 2026-05-01 12:00:00"),
                        row -> assertThat(row).isEqualTo("road 377 61 2018-04-19 22:46:00 2"));
        assertThat(site.count("detections WHERE camera = 'road' AND label = 'person'"))
                .isZero();
        List<Double> seconds = Lists.transform(
                site.column(
                        "SELECT epoch(frame_time - TIMESTAMPTZ '2026-05-01 12:00:00Z') FROM detections WHERE label = 'person'"),
                Double::valueOf);
        for (int[] visit : VISITS) {
            assertThat(seconds)
                    .filteredOn(second -> second >= visit[0] && second <= visit[1])
                    .hasSizeGreaterThan(visit[1] - visit[0]);
        }
        assertThat(seconds)
                .allMatch(second ->
                        Stream.of(VISITS).anyMatch(visit -> second >= visit[0] - 2 && second <= visit[1] + 2));
        assertThat(site.count("rejects")).isZero();
        assertThat(
                        site.column(
                                "SELECT concat_ws(' ', inputs[1].name, flags, priority) FROM granules WHERE len(flags) > 0 AND frame_count = 0"))
                .containsExactly("cut-off.mp4 [undecodable] 1");

        Path back = site.root.resolve("back");
        assertThat(site.weir("populate", "--where", "camera = 'lobby'", "--to", back.toString())
                        .exit())
                .isZero();
        List<Integer> frames = new ArrayList<>();
        for (Path piece : Folders.filesIn(back)) {
            frames.addAll(framesOf(piece));
        }
        assertThat(back.resolve("lobby/20260501T120210Z.0014.mp4")).exists();
        assertThat(frames).hasSize(1394).isEqualTo(framesOf(lobby));
        assertThat(job.stop().exit()).isZero();

        playsInTheConsole(site.column("SELECT granule_id FROM granules WHERE camera = 'lobby' ORDER BY begin_time")
                .get(0));
    }

    private void playsInTheConsole(String granule) throws Exception {
        try (ServedConsole served = new ServedConsole(site);
                Tab tab = new Tab()) {
            String blob = "api/blob?collection=gate&version=1&revision=1&blob=video.mp4&id=" + granule;
            ServedConsole.Answer part = served.read(blob, "Range", "bytes=4-7");
            assertThat(part.status() + " " + part.body()).isEqualTo("206 ftyp");
            assertThat(served.read(blob, "Range", "bytes=99999999-").status()).isEqualTo(416);

            tab.page.navigate(served.console.linkFor("ann"));
            tab.awaitPage("Overview");
            tab.page.navigate(served.console.address() + "#/granule?id=" + granule);
            PlaywrightAssertions.assertThat(
                            tab.card("Video").locator("svg .person").first())
                    .isVisible();
            assertThat(((Number) tab.page.evaluate("document.querySelector('video').currentTime")).doubleValue())
                    .isBetween(5.0, 10.0);
            tab.photograph("video");

            tab.page.evaluate("document.querySelector('video').src = 'icon.svg'");
            PlaywrightAssertions.assertThat(tab.card("Video")).containsText("This browser cannot play");
            assertThat(tab.faults).isEmpty();
        }
    }

    private Path copy(String sample, String name) throws IOException {
        Path file = site.cameras.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.write(file, Files.readAllBytes(Prerequisites.sampleData("cameras/video/" + sample)));
    }

    /** A checksum of each. */
    private static List<Integer> framesOf(Path video) throws Exception {
        List<Integer> frames = new ArrayList<>();
        try (InputStream in = Files.newInputStream(video);
                Playback playback = new FfmpegVideos().play(in, Long.MAX_VALUE)) {
            while (playback.next()) {
                try (DecodedFrame frame = playback.frame()) {
                    frames.add(frame.picture(32, false).bgr().hashCode());
                }
            }
        }
        return frames;
    }
}
