package dev.weir.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import dev.weir.model.camera.Clip;
import dev.weir.model.naming.StoredNames;
import dev.weir.model.reject.BadInputException;
import dev.weir.model.reject.RejectCode;
import dev.weir.model.vision.DecodedFrame;
import dev.weir.model.vision.Playback;
import dev.weir.model.vision.Recording;
import dev.weir.model.vision.Videos;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Takes text for video. Each word is a frame, a tenth of a second after the one before, and each line is a piece of ten
 * seconds. A file with the word "playlist" cannot be opened, one with "junk" is damaged, a line with "uncuttable" fails its check, and a first line such as {@code @2026-05-01T12:00:00Z}
 * is the creation time.
 */
public record TextVideos() implements Videos {
    @Override
    public Recording open(Path file, Duration chunk, long maxPixels) throws IOException, BadInputException {
        List<String> lines = new ArrayList<>(Files.readAllLines(file));
        if (lines.contains("playlist")) {
            throw new BadInputException(RejectCode.NOT_A_VIDEO, "no video");
        }
        byte[] all = Files.readAllBytes(file);
        Optional<String> created =
                lines.get(0).startsWith("@") ? Optional.of(lines.remove(0).substring(1)) : Optional.empty();
        return new Recording() {
            private int taken;

            @Override
            public Duration duration() {
                return Duration.ofSeconds(10L * lines.size());
            }

            @Override
            public Optional<String> creationTime() {
                return created;
            }

            @Override
            public Optional<Piece> next() {
                if (taken == lines.size()) {
                    return Optional.empty();
                }
                byte[] bytes = lines.get(taken++).getBytes(UTF_8);
                Clip clip = new Clip(100, 10_000, lines.size() == 1 ? Clip.WHOLE : taken, chunk.toMillis());
                String sha256 = StoredNames.sha256(bytes);
                return Optional.of(new Piece(
                        clip,
                        10_000L * (taken - 1),
                        "mp4",
                        bytes.length,
                        sha256,
                        sha256,
                        taken == lines.size(),
                        out -> out.write(bytes)));
            }

            /** A line counts as a hundred frames, however long it is, so each ends where it did. */
            @Override
            public Optional<Piece> next(int frames, List<Long> trackBytes) {
                return next();
            }

            @Override
            public Piece whole() {
                taken = lines.size();
                String sha256 = StoredNames.sha256(all);
                Clip clip = new Clip(100 * taken, 10_000L * taken, Clip.WHOLE, chunk.toMillis());
                return new Piece(clip, 0, "", all.length, sha256, sha256, true, out -> out.write(all));
            }

            @Override
            public boolean checkPiece() {
                return !lines.get(taken - 1).contains("uncuttable");
            }

            @Override
            public Condition condition() {
                return lines.stream().anyMatch(line -> line.contains("junk")) ? Condition.BROKEN : Condition.INTACT;
            }

            @Override
            public List<Long> trackBytes() {
                return List.of((long) all.length);
            }

            /** By the first word of each line, so that a line can grow. */
            @Override
            public String footageId(int frames) {
                return StoredNames.hash(lines.stream()
                        .limit((frames + 99) / 100)
                        .map(line -> line.replaceFirst(" .*", ""))
                        .toArray());
            }

            @Override
            public void skip(int pieces) {
                taken += pieces;
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public void remake(Path file, Clip clip, String sha256, OutputStream out) throws IOException, BadInputException {
        try (Recording recording = open(file, Duration.ofMillis(clip.chunkMillis()), Long.MAX_VALUE)) {
            recording.skip(clip.piece() - 1);
            recording
                    .next()
                    .orElseThrow(() -> new BadInputException(RejectCode.TRUNCATED_VIDEO, "no such piece"))
                    .content()
                    .writeTo(out);
        }
    }

    @Override
    public Playback play(InputStream clip, long maxPixels) throws IOException {
        List<String> words = wordsOf(clip);
        return new Playback() {
            private int at = -1;

            @Override
            public boolean next() {
                return ++at < words.size();
            }

            @Override
            public long offsetMillis() {
                return 100L * at;
            }

            @Override
            public boolean wasUndamaged() {
                return !words.contains("junk");
            }

            @Override
            public DecodedFrame frame() {
                return new TextFrame(words.get(at));
            }

            @Override
            public void seek(long offsetMillis) {
                at = (int) (offsetMillis / 100) - 1;
            }

            @Override
            public void close() {}
        };
    }

    private static List<String> wordsOf(InputStream clip) throws IOException {
        return Splitter.on(' ').omitEmptyStrings().splitToList(new String(clip.readAllBytes(), UTF_8));
    }
}
