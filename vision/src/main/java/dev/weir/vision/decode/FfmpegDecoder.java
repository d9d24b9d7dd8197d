package dev.weir.vision.decode;

import static com.google.common.base.Preconditions.checkState;

import dev.weir.model.reject.BadInputException;
import dev.weir.model.vision.DecodedFrame;
import dev.weir.model.vision.Decoder;
import java.util.function.IntUnaryOperator;

/** Decodes JPEG and PNG frames for filters, each on its own. One thread uses an instance. */
public final class FfmpegDecoder implements Decoder {

    private final StillCodec codec;
    private final Scaler pictures;

    private boolean closed;

    public FfmpegDecoder() {
        Ffmpeg.load();
        codec = new StillCodec();
        pictures = new Scaler(Scaler.FAST);
    }

    @Override
    public void inspect(byte[] file, long maxPixels) throws BadInputException {
        ImageFile.parse(file, Math.min(maxPixels, Ffmpeg.MOST_PIXELS));
    }

    @Override
    public DecodedFrame open(byte[] file, int size) throws BadInputException {
        checkState(!closed, "The decoder is closed.");
        ImageFile image = ImageFile.parse(file, Ffmpeg.MOST_PIXELS);
        IntUnaryOperator halvings = StillCodec.halvings(image);
        return new HeldFrame(
                codec.decode(image, size),
                pictures,
                image.width(),
                image.height(),
                image.orientation(),
                other -> halvings.applyAsInt(other) == halvings.applyAsInt(size));
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            codec.close();
            pictures.close();
        }
    }
}
