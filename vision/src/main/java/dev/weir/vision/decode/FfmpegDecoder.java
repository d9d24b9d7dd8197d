package dev.weir.vision.decode;

import dev.weir.model.reject.BadInputException;
import dev.weir.model.vision.Decoder;
import dev.weir.model.vision.Picture;
import dev.weir.vision.encode.JpegEncoder;
import java.awt.image.BufferedImage;
import java.awt.image.DataBufferByte;
import java.nio.ByteBuffer;

/** Decodes JPEG and PNG, told apart by content. No file's result depends on the files before it. */
public final class FfmpegDecoder implements Decoder {
    private static final int THUMBNAIL_SIZE = 320;

    private final StillCodec codec;
    private final Scaler pictures;
    private final Scaler thumbnails;
    private boolean closed;

    public FfmpegDecoder() {
        Ffmpeg.load();
        codec = new StillCodec();
        pictures = new Scaler(Scaler.FAST);
        thumbnails = new Scaler(Scaler.FAST);
    }

    @Override
    public void inspect(byte[] file, long maxPixels) throws BadInputException {
        ImageFile.parse(file, Math.min(maxPixels, Ffmpeg.MOST_PIXELS));
    }

    @Override
    public Picture decode(byte[] file, int size) throws BadInputException {
        return decodeWith(pictures, file, size);
    }

    @Override
    public byte[] thumbnail(byte[] file) throws BadInputException {
        Picture picture = decodeWith(thumbnails, file, THUMBNAIL_SIZE);
        BufferedImage image = new BufferedImage(picture.width(), picture.height(), BufferedImage.TYPE_3BYTE_BGR);
        picture.bgr().get(((DataBufferByte) image.getRaster().getDataBuffer()).getData());
        return JpegEncoder.encode(image);
    }

    private Picture decodeWith(Scaler scaler, byte[] file, int size) throws BadInputException {
        if (closed) {
            throw new IllegalStateException("The decoder is closed.");
        }
        ImageFile image = ImageFile.parse(file, Ffmpeg.MOST_PIXELS);
        double scale = (double) size / Math.max(image.width(), image.height());
        int width = Math.max(1, (int) Math.round(image.width() * scale));
        int height = Math.max(1, (int) Math.round(image.height() * scale));
        ByteBuffer bgr = scaler.scale(codec.decode(image, size), width, height, image.orientation());
        return image.orientation().transposed()
                ? new Picture(image.height(), image.width(), height, width, bgr)
                : new Picture(image.width(), image.height(), width, height, bgr);
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            codec.close();
            pictures.close();
            thumbnails.close();
        }
    }
}
