package dev.weir.filters.content;

import static java.util.Objects.requireNonNull;

import dev.weir.model.reject.BadInputException;
import dev.weir.model.reject.RejectCode;
import dev.weir.model.vision.DecodedFrame;
import dev.weir.model.vision.Playback;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The frames of a clip that filters see: the first in each {@code 1 / detect_fps} of a second. A damaged clip ends early. */
final class ClipFrames implements FrameSource {
    private final SourceFile clip;
    private final Decoding decoding;
    private final FrameCache cache;
    private final List<Moment> moments = new ArrayList<>();

    private @Nullable Playback playback;
    private @Nullable ClipSurvey survey;
    private int frames;
    private long offset;
    private long lastSlot = -1;

    ClipFrames(SourceFile clip, Decoding decoding) {
        this.clip = clip;
        this.decoding = decoding;
        cache = new FrameCache(decoding.shared());
    }

    @Override
    public Optional<Moment> at(int index) throws IOException, BadInputException {
        while (survey == null && index >= moments.size()) {
            advance();
        }
        return index < moments.size() ? Optional.of(moments.get(index)) : Optional.empty();
    }

    @Override
    public DecodedFrame decode(Moment moment, int size) throws IOException, BadInputException {
        Optional<DecodedFrame> known = cache.find(moment, size);
        if (known.isPresent()) {
            return known.get();
        }
        // Only an unbroken pass tells whether the clip is damaged, so that is finished first.
        var unused = survey();
        Playback playing = requireNonNull(playback);
        if (offset >= moment.offsetMillis()) {
            playing.seek(moment.offsetMillis());
        }
        while (playing.next()) {
            offset = playing.offsetMillis();
            if (offset >= moment.offsetMillis()) {
                return cache.add(moment, playing.frame());
            }
        }
        offset = Long.MAX_VALUE;
        throw new BadInputException(
                RejectCode.CORRUPT_VIDEO, "The video has no frame at " + moment.offsetMillis() + " ms.");
    }

    /** Plays the rest of the clip. */
    ClipSurvey survey() throws IOException, BadInputException {
        while (survey == null) {
            advance();
        }
        return survey;
    }

    @Override
    public void close() throws IOException {
        cache.close();
        if (playback != null) {
            playback.close();
        }
    }

    private void advance() throws IOException, BadInputException {
        if (playback == null) {
            try (InputStream in = clip.bytes().get()) {
                playback = decoding.videos().play(in, decoding.maxPixels());
            } catch (BadInputException bad) {
                if (!bad.code().isUndecodable()) {
                    throw bad;
                }
                survey = new ClipSurvey(0, 0, false);
                return;
            }
        }
        if (!playback.next()) {
            survey = new ClipSurvey(frames, offset, frames > 0 && playback.wasUndamaged());
            return;
        }
        frames++;
        offset = playback.offsetMillis();
        // Offsets are rounded, so a frame may seem to come just before its slot.
        long slot = (long) ((offset + 0.5) * decoding.detectFps() / 1000);
        if (slot > lastSlot) {
            lastSlot = slot;
            Moment moment = new Moment(clip, offset);
            moments.add(moment);
            cache.add(moment, playback.frame());
        }
    }
}
