package dev.weir.vision.video;

import static dev.weir.vision.video.TestVideos.*;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.google.common.collect.Iterables;
import com.google.common.primitives.Bytes;
import dev.weir.model.camera.Clip;
import dev.weir.model.naming.StoredNames;
import dev.weir.model.reject.BadInputException;
import dev.weir.model.reject.RejectCode;
import dev.weir.model.vision.Picture;
import dev.weir.model.vision.Playback;
import dev.weir.model.vision.Recording;
import dev.weir.model.vision.Transform;
import dev.weir.model.vision.Videos;
import dev.weir.model.workflow.Reduction;
import dev.weir.vision.decode.Scaler;
import dev.weir.vision.transform.FrameReducer;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FfmpegVideosTest {
    private static final Duration CHUNK = Duration.ofSeconds(10);
    private static final String H264 = "libopenh264";

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Cut(Recording.Piece piece, byte[] bytes, boolean passed) {}

    private final Videos videos = new FfmpegVideos();

    @TempDir
    Path dir;

    @ParameterizedTest
    @CsvSource({
        "libopenh264, MP4, mp4",
        "libopenh264, MOV, mov",
        "libopenh264, MKV, mov",
        "libopenh264, AVI, mov",
        "libopenh264, TS, mp4",
        "mjpeg, AVI, mov",
        "h265, MP4, mp4",
        "h265, MKV, mp4",
        "h265, TS, mp4",
        "h265 with rare sound, MKV, mkv"
    })
    void thePiecesPlayAndTogetherHoldEveryFrameAndAllSound(String codec, Container container, String extension)
            throws Exception {
        byte[] video =
                switch (codec) {
                    case "h265" -> h265(container);
                    case "h265 with rare sound" -> h265WithRareSound();
                    default -> film(codec, container, 30, 0);
                };

        List<Cut> pieces = cut(video);

        List<String> frames = new ArrayList<>();
        long sound = 0;
        for (Cut cut : pieces) {
            frames.addAll(frames(cut.bytes(), cut.piece().offsetMillis()));
            sound += soundMillis(cut.bytes());
            assertThat(cut.piece().extension()).isEqualTo(extension);
            assertThat(cut.piece().sha256()).isEqualTo(StoredNames.sha256(cut.bytes()));
            assertThat(cut.piece().clip().frames()).isEqualTo(10 * FPS);
            assertThat(cut.passed()).isTrue();
        }
        assertThat(pieces).extracting(cut -> cut.piece().offsetMillis()).containsExactly(0L, 10_000L, 20_000L);
        assertThat(frames).hasSize(30 * FPS).isEqualTo(frames(video, 0));
        assertThat(sound).isCloseTo(soundMillis(video), within(300L));
        try (Recording again = open(video)) {
            again.skip(2);
            assertThat(again.next().orElseThrow().sha256())
                    .isEqualTo(pieces.get(2).piece().sha256());
        }
    }

    @Test
    void aShortClipIsGivenByteForByte() throws Exception {
        byte[] video = film(H264, Container.TS, 14, 0);

        assertThat(cut(video)).singleElement().satisfies(cut -> {
            assertThat(cut.bytes()).isEqualTo(video);
            assertThat(cut.piece().clip()).isEqualTo(new Clip(14 * FPS, 14_000, Clip.WHOLE, 10_000));
        });
    }

    @Test
    void tellsTheDurationAndTheCreationTime() throws Exception {
        try (Recording recording = open(h265(Container.MP4))) {
            assertThat(recording.duration()).isEqualTo(Duration.ofSeconds(30));
            assertThat(recording.creationTime().map(Instant::parse)).contains(Instant.parse("2026-05-01T12:00:00Z"));
        }
    }

    @Test
    void theDurationCountsWhatCameBeforeTheTimestampsStartedAgain() throws Exception {
        byte[] video = Bytes.concat(film(H264, Container.TS, 20, 0), film(H264, Container.TS, 14, 0));

        try (Recording recording = open(video)) {
            assertThat(recording.duration()).isEqualTo(Duration.ofSeconds(34));
        }
    }

    @Test
    void timeGoesOnWhereARecorderStartsItAfresh() throws Exception {
        byte[] part = film(H264, Container.TS, 20, 0);

        List<String> frames = new ArrayList<>();
        for (Cut cut : cut(Bytes.concat(part, part))) {
            frames.addAll(frames(cut.bytes(), cut.piece().offsetMillis()));
        }

        assertThat(frames).containsExactlyElementsOf(Iterables.concat(frames(part, 0), frames(part, 20_000)));
    }

    @ParameterizedTest
    @CsvSource({"MKV", "AVI", "TS"})
    void aTruncatedVideoKeepsWhatCanBeRead(Container container) throws Exception {
        byte[] video = film(H264, container, 40, 0);

        int frames = 0;
        for (Cut cut : cut(Arrays.copyOf(video, video.length * 3 / 4))) {
            frames += frames(cut.bytes(), 0).size();
        }

        assertThat(frames).isBetween(28 * FPS, 32 * FPS);
    }

    @Test
    void namesWhatIsWrongWithAFile() throws Exception {
        byte[] video = film(H264, Container.MP4, 2, 0);

        assertRefused(new byte[0], RejectCode.EMPTY_FILE, "empty");
        assertRefused("export const a = 1;".getBytes(UTF_8), RejectCode.NOT_A_VIDEO, "not an MP4");
        assertThatThrownBy(() -> videos.open(Files.write(dir.resolve("large.mp4"), video), CHUNK, 1000))
                .isInstanceOfSatisfying(
                        BadInputException.class, bad -> assertThat(bad.code()).isEqualTo(RejectCode.TOO_MANY_PIXELS));
    }

    @Test
    void followsNoListToAnotherFile() throws Exception {
        Path other = Files.write(dir.resolve("other.ts"), film(H264, Container.TS, 2, 0));
        String playlist = "#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\n" + other + "\n#EXT-X-ENDLIST\n";

        assertRefused(playlist.getBytes(UTF_8), RejectCode.NOT_A_VIDEO, "not an MP4");
        assertRefused(
                "ffconcat version 1.0\nfile other.ts\n".getBytes(UTF_8), RejectCode.NOT_A_VIDEO, "looks like concat");
    }

    @ParameterizedTest
    @CsvSource({"MP4", "MKV", "TS"})
    void damageAnywhereIsARejectOrCostsSomeFrames(Container container) throws Exception {
        byte[] video = h265(container);
        Random random = new Random(1);
        int played = 0;
        for (int round = 0; round < 10; round++) {
            byte[] damaged = video.clone();
            random.ints(20, 0, video.length).forEach(at -> damaged[at] = (byte) random.nextInt());
            try {
                for (Cut cut : cut(damaged)) {
                    played += frames(cut.bytes(), 0).size();
                }
            } catch (BadInputException refused) {
                assertThat(refused).hasMessageStartingWith("The ");
            }
        }
        assertThat(played).isPositive();
    }

    @ParameterizedTest
    @CsvSource({"libopenh264", "mjpeg"})
    void picturesAreUprightAndUseAllLevelsAlsoInPieces(String codec) throws Exception {
        byte[] piece = cut(film(codec, Container.MOV, 20, 90)).get(1).bytes();

        try (Playback playback = videos.play(new ByteArrayInputStream(piece), ANY_SIZE)) {
            playback.next();
            Picture picture = TestVideos.picture(playback.frame(), WIDTH);
            assertThat(List.of(picture.originalWidth(), picture.originalHeight()))
                    .containsExactly(HEIGHT, WIDTH);
            assertThat(picture.bgr().get(0) & 0xFF)
                    .as("the left is now the top")
                    .isGreaterThan(250);
            assertThat(picture.bgr().get(picture.bgr().limit() - 1) & 0xFF).isLessThan(5);
        }
    }

    @Test
    void aSeekLeadsToTheFrameThatWasAskedFor() throws Exception {
        byte[] video = h265(Container.TS);
        try (Playback playback = videos.play(new ByteArrayInputStream(video), ANY_SIZE)) {
            while (playback.next() && playback.offsetMillis() < 5800) {}

            long offset = playback.offsetMillis();
            int pixels = TestVideos.picture(playback.frame(), 320).bgr().hashCode();
            while (playback.next()) {}

            playback.seek(5800);
            while (playback.next() && playback.offsetMillis() < 5800) {}

            assertThat(playback.offsetMillis()).isEqualTo(offset);
            assertThat(TestVideos.picture(playback.frame(), 320).bgr().hashCode())
                    .isEqualTo(pixels);
        }
    }

    @ParameterizedTest
    @CsvSource({"libopenh264, MP4", "libopenh264, MKV", "libopenh264, TS", "mjpeg, AVI", "mjpeg, MOV"})
    void aTransformScalesAndThinsOutInTheSameContainer(String codec, Container container) throws Exception {
        byte[] video = film(codec, container, 4, 0);

        byte[] reduced = reduce(video, new Reduction(48, 0, 2));

        assertThat(reduced.length).isLessThan(video.length);
        assertThat(soundMillis(reduced)).isEqualTo(soundMillis(video));
        assertThat(frames(reduced, 0))
                .extracting(frame -> frame.replaceFirst(" .*", ""))
                .hasSize(2 * FPS)
                .startsWith("0", "400", "800");
        assertThat(describe(reduced)).isEqualTo(describe(video).replace("96x64", "48x32"));
    }

    @Test
    void aTransformGoesByTheUprightWidthAndLeavesWhatItCannotMakeSmaller() throws Exception {
        byte[] turned = film(H264, Container.MP4, 4, 90);
        byte[] tight = h265(Container.MP4);

        assertThat(describe(reduce(turned, new Reduction(32, 0, 1)))).isEqualTo("mov 32x48");
        assertThat(reduce(turned, new Reduction(0, 30, 1)).length)
                .isLessThan(reduce(turned, new Reduction(0, 90, 1)).length);
        assertThat(reduce(turned, new Reduction(64, 0, 1))).isEqualTo(turned);
        assertThat(reduce(tight, new Reduction(0, 100, 1))).isEqualTo(tight);
    }

    private static String describe(byte[] clip) throws Exception {
        try (ScratchFile file = ScratchFile.of(out -> out.write(clip));
                FrameReader frames = new FrameReader(file.channel, ANY_SIZE);
                Scaler scaler = Scaler.forVideo()) {
            frames.next();
            Picture picture = TestVideos.picture(frames.hold(scaler), 32);
            return frames.demuxer.file.format() + " " + picture.originalWidth() + "x" + picture.originalHeight();
        }
    }

    private static byte[] reduce(byte[] video, Reduction reduction) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (Transform transform = new FrameReducer()) {
            transform.apply(reduction, new ByteArrayInputStream(video), out);
        }
        return out.toByteArray();
    }

    private void assertRefused(byte[] file, RejectCode code, String cause) {
        assertThatThrownBy(() -> cut(file))
                .isInstanceOfSatisfying(
                        BadInputException.class, bad -> assertThat(bad.code()).isEqualTo(code))
                .hasMessageContaining(cause);
    }

    private Recording open(byte[] video) throws Exception {
        return videos.open(Files.write(dir.resolve("vidéo.mp4"), video), CHUNK, ANY_SIZE);
    }

    private List<Cut> cut(byte[] video) throws Exception {
        List<Cut> pieces = new ArrayList<>();
        try (Recording recording = open(video)) {
            for (Optional<Recording.Piece> piece = recording.next(); piece.isPresent(); piece = recording.next()) {
                ByteArrayOutputStream out = new ByteArrayOutputStream();
                piece.get().content().writeTo(out);
                pieces.add(new Cut(piece.get(), out.toByteArray(), recording.checkPiece()));
            }
        }
        return pieces;
    }
}
