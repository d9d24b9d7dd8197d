package dev.weir.vision.transform;

import static dev.weir.vision.decode.TestImages.B;
import static dev.weir.vision.decode.TestImages.DARK;
import static dev.weir.vision.decode.TestImages.G;
import static dev.weir.vision.decode.TestImages.R;
import static dev.weir.vision.decode.TestImages.assertQuarters;
import static dev.weir.vision.decode.TestImages.exif;
import static dev.weir.vision.decode.TestImages.plain;
import static dev.weir.vision.decode.TestImages.quarters;
import static dev.weir.vision.decode.TestImages.withSegment;
import static dev.weir.vision.decode.TestImages.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.model.workflow.Reduction;
import dev.weir.vision.decode.FfmpegDecoder;
import dev.weir.vision.demo.DrawnFootage;
import dev.weir.vision.demo.DrawnFootage.Scene;
import dev.weir.vision.transform.Tars.Frame;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FrameReducerTest {
    private static final List<String> NAMES =
            List.of("a.jpg", "b.jpg", "c.jpg", "Tür 北.JPG", "e.jpg", "f.jpg", "long".repeat(40) + ".jpg");
    private static final List<Frame> CHUNK = IntStream.range(0, NAMES.size())
            .mapToObj(i -> new Frame(
                    NAMES.get(i),
                    Instant.ofEpochSecond(1_700_000_000 + i),
                    ByteBuffer.wrap(DrawnFootage.frame(Scene.DOOR, 20 + i))))
            .toList();

    @AutoClose
    private final FrameReducer reducer = new FrameReducer();

    @AutoClose
    private final FfmpegDecoder decoder = new FfmpegDecoder();

    @Test
    void thinningAloneLeavesNamesTimesAndBytes() throws IOException {
        assertThat(Tars.unpack(Tars.reduce(reducer, new Reduction(0, 0, 3), Tars.pack(CHUNK))))
                .containsExactly(CHUNK.get(0), CHUNK.get(3), CHUNK.get(6));
    }

    @Test
    void scalesTheFramesThatItKeepsAndRepeatsItself() throws IOException {
        Reduction reduction = new Reduction(320, 0, 6);
        byte[] tar = Tars.reduce(reducer, reduction, Tars.pack(CHUNK));

        assertThat(Tars.unpack(tar)).extracting(Frame::name).containsExactly(NAMES.get(0), NAMES.get(6));
        assertThat(Tars.unpack(tar))
                .allSatisfy(frame -> assertThat(sizeOf(frame.content().array())).isEqualTo("320x180"));
        reduce("other.png", plain("png", 500, 70), 99, 0);
        assertThat(Tars.reduce(reducer, reduction, Tars.pack(CHUNK))).isEqualTo(tar);
    }

    @Test
    void aLowerQualityIsSmallerAndNothingIsScaledUp() throws IOException {
        byte[] file = CHUNK.get(0).content().array();
        byte[] medium = reduce("a.jpg", file, 2000, 50);
        byte[] lowest = reduce("a.jpg", file, 0, 1);

        assertThat(medium.length).isStrictlyBetween(lowest.length, file.length);
        assertThat(List.of(sizeOf(medium), sizeOf(lowest))).containsOnly("640x360");
    }

    @Test
    void theWidthIsThatOfTheUprightPicture() throws Exception {
        byte[] file = withSegment(plain("jpeg", 900, 600), 0xe1, "Exif\0\0", exif(6, ByteOrder.BIG_ENDIAN));
        byte[] result = reduce("a.jpg", file, 100, 0);

        assertThat(sizeOf(result)).isEqualTo("100x150");
        assertQuarters(decoder.decode(result, 150), B, R, DARK, G);
    }

    @ParameterizedTest
    @CsvSource({"a.PNG,png,89", "a.jpeg,jpeg,ff", "a.jpg,png,ff", "a.png,jpeg,89", "a,png,89", "a.dat,jpeg,ff"})
    void theFormatIsThatOfTheNameElseOfTheContent(String name, String format, String firstByte) throws Exception {
        byte[] result = reduce(name, plain(format, 801, 603), 80, 95);

        assertThat(result[0]).isEqualTo((byte) Integer.parseInt(firstByte, 16));
        assertThat(sizeOf(result)).isEqualTo("80x60");
        assertQuarters(decoder.decode(result, 80), R, G, B, DARK);
    }

    @Test
    void readsUntidyImages() throws Exception {
        byte[] jpeg = plain("jpeg", 800, 600);
        for (byte[] file : List.of(
                Arrays.copyOf(jpeg, jpeg.length + 300),
                write("jpeg", quarters(800, 600, BufferedImage.TYPE_INT_RGB), true),
                write("png", quarters(800, 600, BufferedImage.TYPE_INT_ARGB), true),
                write("png", quarters(800, 600, BufferedImage.TYPE_BYTE_INDEXED), false))) {
            byte[] result = reduce("frame", file, 64, 95);
            assertThat(sizeOf(result)).isEqualTo("64x48");
            assertQuarters(decoder.decode(result, 64), R, G, B, DARK);
        }
        assertThat(sizeOf(reduce("a.jpg", plain("jpeg", 30_000, 1), 64, 0))).isEqualTo("64x1");
    }

    @Test
    void fineStripesBecomeGreyAndNotAPattern() throws IOException {
        BufferedImage stripes = new BufferedImage(900, 300, BufferedImage.TYPE_INT_RGB);
        IntStream.range(0, 900 * 300).forEach(i -> stripes.setRGB(i % 900, i / 900, i % 2 * 0xffffff));
        byte[] result = reduce("a.jpg", write("jpeg", stripes, false), 310, 95);

        int[] row =
                ImageIO.read(new ByteArrayInputStream(result)).getRaster().getSamples(5, 50, 300, 1, 0, new int[300]);
        assertThat(Arrays.stream(row)).allMatch(level -> Math.abs(level - 128) < 8);
    }

    @Test
    void keepsWhatItCannotDecodeOrImprove() throws IOException {
        byte[] jpeg = CHUNK.get(0).content().array();
        byte[] png = plain("png", 800, 600);
        png[png.length / 2] ^= 1;
        for (byte[] file : List.of(new byte[0], new byte[700], Arrays.copyOf(jpeg, jpeg.length / 2), png)) {
            assertThat(reduce("a.jpg", file, 64, 0)).isEqualTo(file);
        }
        assertThat(reduce("a.jpg", jpeg, 0, 100)).isEqualTo(jpeg);
        byte[] transparent = write("png", quarters(90, 60, BufferedImage.TYPE_INT_ARGB), true);
        assertThat(reduce("a.png", transparent, 90, 10)).isEqualTo(transparent);
        byte[] tooTallForJpeg = plain("png", 1, 66_000);
        assertThat(reduce("a.jpg", tooTallForJpeg, 0, 10)).isEqualTo(tooTallForJpeg);
    }

    @Test
    void refusesATarThatIsCutShort() throws IOException {
        byte[] tar = Tars.pack(CHUNK);
        int second = Tars.pack(CHUNK.subList(0, 1)).length - 1024;
        Reduction thin = new Reduction(0, 0, 2);

        for (int length : new int[] {0, 100}) {
            // So little cannot be told from a video that is cut short, and stays as it is.
            assertThat(Tars.reduce(reducer, thin, Arrays.copyOf(tar, length))).isEqualTo(Arrays.copyOf(tar, length));
        }
        for (int length : new int[] {second, second + 511}) {
            assertThatThrownBy(() -> Tars.reduce(reducer, thin, Arrays.copyOf(tar, length)))
                    .hasMessageContaining("not a whole tar of frames");
        }
        for (int length : new int[] {2000, second + 2000}) {
            assertThatThrownBy(() -> Tars.reduce(reducer, thin, Arrays.copyOf(tar, length)))
                    .isInstanceOf(IOException.class)
                    .hasMessageContaining("Truncated");
        }
    }

    private byte[] reduce(String name, byte[] file, int maxWidth, int quality) throws IOException {
        return Tars.reduce(reducer, new Reduction(maxWidth, quality, 1), name, file);
    }

    /** By the JDK's decoder, which knows no EXIF. */
    private static String sizeOf(byte[] file) throws IOException {
        BufferedImage image = ImageIO.read(new ByteArrayInputStream(file));
        return image.getWidth() + "x" + image.getHeight();
    }
}
