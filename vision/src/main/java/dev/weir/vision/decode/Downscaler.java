package dev.weir.vision.decode;

import static com.google.common.base.Preconditions.checkState;

import dev.weir.model.reject.BadInputException;
import dev.weir.vision.decode.ImageFile.Format;
import java.awt.image.BufferedImage;
import java.awt.image.DataBufferByte;

/** Decodes frames for a transform, with a slower and sharper filter than detection uses. One thread uses it. */
public final class Downscaler implements AutoCloseable {
    /** An upright picture's extent in pixels. */
    public record Size(int width, int height) {
        /** In the same proportions, and never larger. */
        public Size within(int maxWidth) {
            return width <= maxWidth
                    ? this
                    : new Size(maxWidth, (int) Math.max(1, Math.round((double) height * maxWidth / width)));
        }
    }

    /** What a file says of itself. */
    public record Header(Size size, boolean png) {}

    private final StillCodec codec;
    private final Scaler scaler;
    private boolean closed;

    public Downscaler() {
        Ffmpeg.load();
        codec = new StillCodec();
        scaler = new Scaler(Scaler.FINE);
    }

    public static Header header(byte[] file) throws BadInputException {
        ImageFile image = ImageFile.parse(file, Ffmpeg.MOST_PIXELS);
        return new Header(turned(image, new Size(image.width(), image.height())), image.format() == Format.PNG);
    }

    /** Upright, with 8 bits to a channel and no transparency. */
    public BufferedImage decode(byte[] file, Size size) throws BadInputException {
        checkState(!closed, "The downscaler is closed.");
        ImageFile image = ImageFile.parse(file, Ffmpeg.MOST_PIXELS);
        Size stored = turned(image, size);
        // The codec's own halving is coarse, so the last one is left to the filter.
        int atLeast = 2 * Math.max(size.width(), size.height());
        BufferedImage result = new BufferedImage(size.width(), size.height(), BufferedImage.TYPE_3BYTE_BGR);
        scaler.scaleInto(
                codec.decode(image, atLeast),
                stored.width(),
                stored.height(),
                image.orientation(),
                false,
                ((DataBufferByte) result.getRaster().getDataBuffer()).getData());
        return result;
    }

    private static Size turned(ImageFile image, Size size) {
        return image.orientation().transposed()
                ? new Size(/* width= */ size.height(), /* height= */ size.width())
                : size;
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            codec.close();
            scaler.close();
        }
    }
}
