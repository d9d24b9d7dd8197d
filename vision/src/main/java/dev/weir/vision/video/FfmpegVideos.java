package dev.weir.vision.video;

import dev.weir.model.camera.Clip;
import dev.weir.model.reject.BadInputException;
import dev.weir.model.vision.Playback;
import dev.weir.model.vision.Recording;
import dev.weir.model.vision.Videos;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;

/** Implements {@link Videos} for the job and the commands, with FFmpeg, which is loaded at the first use. */
public record FfmpegVideos() implements Videos {
    @Override
    public Recording open(Path file, Duration chunk, long maxPixels) throws IOException, BadInputException {
        return open(file, chunk, maxPixels, true);
    }

    /** The first release wrote no tags into pieces. Otherwise it gave the same bytes. */
    @Override
    public void remake(Path file, Clip clip, String sha256, OutputStream out) throws IOException, BadInputException {
        for (boolean withTags : List.of(true, false)) {
            try (Recording recording = open(file, Duration.ofMillis(clip.chunkMillis()), Long.MAX_VALUE, withTags)) {
                recording.skip(clip.piece() - 1);
                Recording.Piece piece = recording.next().orElseThrow(() -> VideoFile.corrupt("it has lost its end"));
                if (!withTags || piece.sha256().equals(sha256)) {
                    piece.content().writeTo(out);
                    return;
                }
            }
        }
    }

    private static Recording open(Path file, Duration chunk, long maxPixels, boolean withTags)
            throws IOException, BadInputException {
        FileChannel channel = FileChannel.open(file, StandardOpenOption.READ, LinkOption.NOFOLLOW_LINKS);
        try {
            try {
                return new VideoCutter(channel, chunk, maxPixels, withTags);
            } catch (BadInputException refusal) {
                if (UndecodableRecording.mayHoldFootage(channel, refusal)) {
                    return new UndecodableRecording(channel, chunk);
                }
                throw refusal;
            }
        } catch (IOException | BadInputException | RuntimeException e) {
            channel.close();
            throw e;
        }
    }

    @Override
    public Playback play(InputStream clip, long maxPixels) throws IOException, BadInputException {
        ScratchFile file = ScratchFile.of(clip::transferTo);
        try {
            return new ClipPlayback(file, maxPixels);
        } catch (IOException | BadInputException | RuntimeException e) {
            file.close();
            throw e;
        }
    }
}
