package dev.weir.vision.decode;

import static org.bytedeco.ffmpeg.global.avutil.AVCOL_RANGE_JPEG;
import static org.bytedeco.ffmpeg.global.avutil.AV_PIX_FMT_BGR24;
import static org.bytedeco.ffmpeg.global.avutil.AV_PIX_FMT_RGB24;
import static org.bytedeco.ffmpeg.global.avutil.av_frame_alloc;
import static org.bytedeco.ffmpeg.global.avutil.av_frame_free;
import static org.bytedeco.ffmpeg.global.avutil.av_frame_get_buffer;
import static org.bytedeco.ffmpeg.global.avutil.av_frame_unref;
import static org.bytedeco.ffmpeg.global.swscale.SWS_ACCURATE_RND;
import static org.bytedeco.ffmpeg.global.swscale.SWS_BILINEAR;
import static org.bytedeco.ffmpeg.global.swscale.SWS_BITEXACT;
import static org.bytedeco.ffmpeg.global.swscale.SWS_CS_ITU601;
import static org.bytedeco.ffmpeg.global.swscale.SWS_FULL_CHR_H_INP;
import static org.bytedeco.ffmpeg.global.swscale.SWS_FULL_CHR_H_INT;
import static org.bytedeco.ffmpeg.global.swscale.SWS_LANCZOS;
import static org.bytedeco.ffmpeg.global.swscale.sws_freeContext;
import static org.bytedeco.ffmpeg.global.swscale.sws_getCoefficients;
import static org.bytedeco.ffmpeg.global.swscale.sws_getContext;
import static org.bytedeco.ffmpeg.global.swscale.sws_scale;
import static org.bytedeco.ffmpeg.global.swscale.sws_setColorspaceDetails;

import dev.weir.model.reject.BadInputException;
import dev.weir.model.reject.RejectCode;
import dev.weir.model.vision.DecodedFrame;
import dev.weir.model.vision.Picture;
import java.nio.ByteBuffer;
import org.bytedeco.ffmpeg.avutil.AVFrame;
import org.bytedeco.ffmpeg.swscale.SwsContext;
import org.bytedeco.javacpp.DoublePointer;
import org.bytedeco.javacpp.IntPointer;
import org.jspecify.annotations.Nullable;

/** Turns a decoder's raw frames into scaled, upright pixels. It reuses its buffers, so only one thread may use it. */
public final class Scaler implements AutoCloseable {
    /** Colour at half the width, which takes a third of the time of colour at every pixel. */
    static final int FAST = SWS_BILINEAR;

    static final int FINE = SWS_LANCZOS | SWS_FULL_CHR_H_INT | SWS_FULL_CHR_H_INP | SWS_ACCURATE_RND | SWS_BITEXACT;

    private static final int FULL_RANGE = 1;
    private static final int UNCHANGED = 1 << 16;
    /** Vector code writes a little past the end of a row. */
    private static final int SPARE_PIXELS = 32;

    private final int filter;
    private final boolean video;
    private final AVFrame scaled = Ffmpeg.allocated(av_frame_alloc());
    private @Nullable SwsContext context;
    private @Nullable Conversion prepared;
    private byte[] pixels = new byte[0];

    private record Conversion(
            int format,
            int fromWidth,
            int fromHeight,
            int width,
            int height,
            int matrix,
            boolean fullRange,
            boolean rgb) {}

    /** Makes a scaler of stills. */
    Scaler(int filter) {
        this(filter, false);
    }

    private Scaler(int filter, boolean video) {
        this.filter = filter;
        this.video = video;
    }

    public static Scaler forVideo() {
        return new Scaler(FAST, true);
    }

    /**
     * The frame with its longer side scaled to {@code size}. The pixels last until the next call.
     *
     * @param fullWidth of the original before orientation, as is {@code fullHeight}
     */
    public Picture picture(AVFrame frame, int fullWidth, int fullHeight, Orientation orientation, int size, boolean rgb)
            throws BadInputException {
        double scale = size == DecodedFrame.FULL_SIZE ? 1 : (double) size / Math.max(fullWidth, fullHeight);
        int width = Math.max(1, (int) Math.round(fullWidth * scale));
        int height = Math.max(1, (int) Math.round(fullHeight * scale));
        int length = 3 * width * height;
        if (pixels.length < length) {
            pixels = new byte[length];
        }
        scaleInto(frame, width, height, orientation, rgb, pixels);
        ByteBuffer bgr = ByteBuffer.wrap(pixels, 0, length).slice();
        return orientation.transposed()
                ? new Picture(fullHeight, fullWidth, height, width, bgr)
                : new Picture(fullWidth, fullHeight, width, height, bgr);
    }

    void scaleInto(AVFrame frame, int width, int height, Orientation orientation, boolean rgb, byte[] target)
            throws BadInputException {
        // Stills use all 256 levels, which FFmpeg assumes for only some pixel formats. Video says what it uses.
        Conversion conversion = new Conversion(
                frame.format(),
                frame.width(),
                frame.height(),
                width,
                height,
                video ? frame.colorspace() : SWS_CS_ITU601,
                !video || frame.color_range() == AVCOL_RANGE_JPEG,
                rgb);
        if (!conversion.equals(prepared)) {
            prepare(conversion);
        }
        Ffmpeg.check(sws_scale(
                context, frame.data(), frame.linesize(), 0, frame.height(), scaled.data(), scaled.linesize()));
        int stride = scaled.linesize(0);
        ByteBuffer rows = scaled.data(0).capacity((long) stride * height).asByteBuffer();
        orientation.copyUpright(rows, stride, width, height, target);
    }

    private void prepare(Conversion c) throws BadInputException {
        prepared = null;
        sws_freeContext(context);
        context = sws_getContext(
                c.fromWidth(),
                c.fromHeight(),
                c.format(),
                c.width(),
                c.height(),
                c.rgb() ? AV_PIX_FMT_RGB24 : AV_PIX_FMT_BGR24,
                filter,
                null,
                null,
                (DoublePointer) null);
        if (context == null) {
            throw new BadInputException(
                    RejectCode.CORRUPT_IMAGE,
                    "An image of " + c.fromWidth() + " x " + c.fromHeight() + " cannot be scaled.");
        }
        IntPointer matrix = sws_getCoefficients(c.matrix());
        sws_setColorspaceDetails(
                context, matrix, c.fullRange() ? FULL_RANGE : 0, matrix, FULL_RANGE, 0, UNCHANGED, UNCHANGED);
        av_frame_unref(scaled);
        scaled.format(AV_PIX_FMT_BGR24).width(c.width() + SPARE_PIXELS).height(c.height());
        Ffmpeg.check(av_frame_get_buffer(scaled, 0));
        prepared = c;
    }

    @Override
    public void close() {
        sws_freeContext(context);
        av_frame_free(scaled);
    }
}
