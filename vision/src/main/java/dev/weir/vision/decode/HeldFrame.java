package dev.weir.vision.decode;

import static org.bytedeco.ffmpeg.global.avutil.av_frame_clone;
import static org.bytedeco.ffmpeg.global.avutil.av_frame_free;
import static org.bytedeco.ffmpeg.global.avutil.av_image_get_buffer_size;

import dev.weir.model.reject.BadInputException;
import dev.weir.model.vision.DecodedFrame;
import dev.weir.model.vision.Picture;
import java.util.function.IntPredicate;
import org.bytedeco.ffmpeg.avutil.AVFrame;

/** Keeps a decoder's raw pixels after the decoder has gone on. It shares them, and copies nothing. */
public final class HeldFrame implements DecodedFrame {
    private final AVFrame frame;
    private final Scaler scaler;
    private final int fullWidth;
    private final int fullHeight;
    private final Orientation orientation;
    private final IntPredicate sizes;

    /** The width and height are those of the original before orientation, and {@code sizes} says which it serves. */
    public HeldFrame(
            AVFrame decoded,
            Scaler scaler,
            int fullWidth,
            int fullHeight,
            Orientation orientation,
            IntPredicate sizes) {
        this.frame = Ffmpeg.allocated(av_frame_clone(decoded));
        this.scaler = scaler;
        this.fullWidth = fullWidth;
        this.fullHeight = fullHeight;
        this.orientation = orientation;
        this.sizes = sizes;
    }

    @Override
    public long sizeBytes() {
        return Math.max(0, av_image_get_buffer_size(frame.format(), frame.width(), frame.height(), 1));
    }

    @Override
    public boolean serves(int size) {
        return sizes.test(size);
    }

    @Override
    public Picture picture(int size, boolean rgb) throws BadInputException {
        return scaler.picture(frame, fullWidth, fullHeight, orientation, size, rgb);
    }

    @Override
    public void close() {
        av_frame_free(frame);
    }
}
