package dev.weir.vision.decode;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.weir.model.vision.Picture;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.function.Consumer;
import java.util.zip.CRC32;
import javax.imageio.IIOImage;
import javax.imageio.ImageIO;
import javax.imageio.ImageWriteParam;
import javax.imageio.ImageWriter;
import javax.imageio.stream.MemoryCacheImageOutputStream;

/** Makes image files with the JDK's encoders, which share no code with the decoder. */
public final class TestImages {
    public static final int R = 0xff0000;
    public static final int G = 0x00ff00;
    public static final int B = 0x0000ff;
    public static final int DARK = 0x333333;

    private TestImages() {}

    /** Red and green above, blue and dark grey below. */
    public static BufferedImage quarters(int width, int height, int type) {
        BufferedImage image = new BufferedImage(width, height, type);
        int[] colours = {R, G, B, DARK};
        for (int y = 0; y < height; y++) {
            for (int x = 0; x < width; x++) {
                image.setRGB(x, y, 0xff000000 | colours[2 * (2 * y / height) + 2 * x / width]);
            }
        }
        return image;
    }

    public static byte[] plain(String format, int width, int height) throws IOException {
        return write(format, quarters(width, height, BufferedImage.TYPE_INT_RGB), false);
    }

    public static byte[] write(String format, BufferedImage image, boolean progressive) throws IOException {
        return write(format, new IIOImage(image, null, null), param -> {
            if (progressive) {
                param.setProgressiveMode(ImageWriteParam.MODE_DEFAULT);
            }
        });
    }

    static byte[] write(String format, IIOImage image, Consumer<ImageWriteParam> options) throws IOException {
        ImageWriter writer = ImageIO.getImageWritersByFormatName(format).next();
        ImageWriteParam param = writer.getDefaultWriteParam();
        options.accept(param);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (var out = new MemoryCacheImageOutputStream(bytes)) {
            writer.setOutput(out);
            writer.write(null, image, param);
        } finally {
            writer.dispose();
        }
        return bytes.toByteArray();
    }

    public static byte[] exif(int orientation, ByteOrder order) {
        ByteBuffer tiff = ByteBuffer.allocate(26).order(order);
        tiff.putChar(order.equals(ByteOrder.BIG_ENDIAN) ? (char) 0x4d4d : (char) 0x4949)
                .putChar((char) 42)
                .putInt(8);
        tiff.putChar((char) 1).putChar((char) 0x112).putChar((char) 3).putInt(1).putChar((char) orientation);
        return tiff.array();
    }

    public static byte[] withSegment(byte[] jpeg, int marker, String prefix, byte[] body) {
        ByteBuffer segment = ByteBuffer.allocate(4 + prefix.length() + body.length);
        segment.putChar((char) (0xff00 | marker)).putChar((char) (segment.capacity() - 2));
        return splice(
                jpeg, 2, 2, segment.put(prefix.getBytes(ISO_8859_1)).put(body).array());
    }

    static byte[] chunk(String type, byte[] body) {
        ByteBuffer chunk = ByteBuffer.allocate(12 + body.length);
        chunk.putInt(body.length).put(type.getBytes(ISO_8859_1)).put(body);
        CRC32 crc = new CRC32();
        crc.update(chunk.array(), 4, 4 + body.length);
        return chunk.putInt((int) crc.getValue()).array();
    }

    static byte[] splice(byte[] file, int from, int to, byte[] replacement) {
        return ByteBuffer.allocate(file.length - (to - from) + replacement.length)
                .put(file, 0, from)
                .put(replacement)
                .put(file, to, file.length - to)
                .array();
    }

    static int find(byte[] file, String hex) {
        return new String(file, ISO_8859_1).indexOf(new String(HexFormat.of().parseHex(hex), ISO_8859_1));
    }

    static byte[] pixels(Picture picture) {
        byte[] copy = new byte[picture.bgr().remaining()];
        picture.bgr().get(0, copy);
        return copy;
    }

    /** Checks the middle of each quarter, in reading order. */
    public static void assertQuarters(Picture picture, int... colours) {
        byte[] bgr = pixels(picture);
        assertThat(bgr).hasSize(3 * picture.width() * picture.height());
        for (int i = 0; i < 4; i++) {
            int x = picture.width() * (1 + 2 * (i % 2)) / 4;
            int y = picture.height() * (1 + 2 * (i / 2)) / 4;
            for (int c = 0; c < 3; c++) {
                assertThat(bgr[3 * (y * picture.width() + x) + c] & 0xff)
                        .as("channel %d of quarter %d of %s", c, i, Arrays.toString(colours))
                        .isCloseTo((colours[i] >> (8 * c)) & 0xff, within(6));
            }
        }
    }
}
