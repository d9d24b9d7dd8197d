package dev.weir.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.model.vision.DecodedFrame;
import dev.weir.model.vision.Picture;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** Takes text for a decoded frame. Its picture is one row of the text's bytes, filled up with spaces to whole pixels. */
public record TextFrame(String text) implements DecodedFrame {
    public static String textOf(Picture picture) {
        return UTF_8.decode(picture.bgr()).toString().stripTrailing();
    }

    @Override
    public long sizeBytes() {
        return text.length();
    }

    @Override
    public boolean serves(int size) {
        return true;
    }

    @Override
    public Picture picture(int size, boolean rgb) {
        int width = text.getBytes(UTF_8).length / 3 + 1;
        byte[] bytes = Arrays.copyOf((text + "   ").getBytes(UTF_8), 3 * width);
        return new Picture(width, 1, width, 1, ByteBuffer.wrap(bytes));
    }

    @Override
    public void close() {}
}
