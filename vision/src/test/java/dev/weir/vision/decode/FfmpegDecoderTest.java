package dev.weir.vision.decode;

import static dev.weir.vision.decode.TestImages.B;
import static dev.weir.vision.decode.TestImages.DARK;
import static dev.weir.vision.decode.TestImages.G;
import static dev.weir.vision.decode.TestImages.R;
import static dev.weir.vision.decode.TestImages.assertQuarters;
import static dev.weir.vision.decode.TestImages.chunk;
import static dev.weir.vision.decode.TestImages.exif;
import static dev.weir.vision.decode.TestImages.find;
import static dev.weir.vision.decode.TestImages.pixels;
import static dev.weir.vision.decode.TestImages.plain;
import static dev.weir.vision.decode.TestImages.quarters;
import static dev.weir.vision.decode.TestImages.splice;
import static dev.weir.vision.decode.TestImages.withSegment;
import static dev.weir.vision.decode.TestImages.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.model.vision.Picture;
import java.awt.Transparency;
import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.ComponentColorModel;
import java.awt.image.DataBuffer;
import java.awt.image.Raster;
import java.awt.image.WritableRaster;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import javax.imageio.IIOImage;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FfmpegDecoderTest {
    @AutoClose
    private final FfmpegDecoder decoder = new FfmpegDecoder();

    @Test
    void formatsAndSizesFollowEachOther() throws Exception {
        for (int[] size : new int[][] {{64, 48}, {1001, 563}, {37, 91}, {1700, 200}, {64, 48}}) {
            BufferedImage image = quarters(size[0], size[1], BufferedImage.TYPE_INT_RGB);
            for (String format : List.of("jpeg", "png")) {
                for (boolean progressive : List.of(false, true)) {
                    Picture picture = decoder.decode(write(format, image, progressive), 200);
                    assertThat(new int[] {picture.originalWidth(), picture.originalHeight()})
                            .isEqualTo(size);
                    assertThat(Math.max(picture.width(), picture.height())).isEqualTo(200);
                    assertQuarters(picture, R, G, B, DARK);
                }
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"1,RGBD", "2,GRDB", "3,DBGR", "4,BDRG", "5,RBGD", "6,BRDG", "7,DGBR", "8,GDRB", "0,RGBD", "9,RGBD"})
    void turnsEveryOrientationUpright(int code, String expected) throws Exception {
        int[] colours = expected.chars()
                .map(c -> List.of(R, G, B, DARK).get("RGBD".indexOf(c)))
                .toArray();
        for (ByteOrder order : List.of(ByteOrder.BIG_ENDIAN, ByteOrder.LITTLE_ENDIAN)) {
            byte[] jpeg = withSegment(plain("jpeg", 120, 80), 0xe1, "Exif\0\0", exif(code, order));
            byte[] png = splice(plain("png", 120, 80), 33, 33, chunk("eXIf", exif(code, order)));
            for (byte[] file : List.of(jpeg, png)) {
                Picture picture = decoder.decode(file, 60);
                assertQuarters(picture, colours);
                assertThat(picture.originalWidth())
                        .isEqualTo(code >= 5 && code <= 8 ? 80 : 120)
                        .isEqualTo(2 * picture.width());
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {BufferedImage.TYPE_BYTE_INDEXED, BufferedImage.TYPE_INT_ARGB})
    void readsPaletteAndAlpha(int type) throws Exception {
        assertQuarters(decoder.decode(write("png", quarters(90, 60, type), false), 64), R, G, B, DARK);
    }

    @Test
    void readsSixteenBits() throws Exception {
        var model = new ComponentColorModel(
                ColorSpace.getInstance(ColorSpace.CS_sRGB), false, false, Transparency.OPAQUE, DataBuffer.TYPE_USHORT);
        BufferedImage image = new BufferedImage(model, model.createCompatibleWritableRaster(90, 60), false, null);
        image.setRGB(
                0, 0, 90, 60, quarters(90, 60, BufferedImage.TYPE_INT_RGB).getRGB(0, 0, 90, 60, null, 0, 90), 0, 90);
        assertQuarters(decoder.decode(write("png", image, false), 64), R, G, B, DARK);
    }

    @ParameterizedTest
    @ValueSource(strings = {"jpeg", "png"})
    void greyKeepsItsLevel(String format) throws Exception {
        BufferedImage image = new BufferedImage(90, 60, BufferedImage.TYPE_BYTE_GRAY);
        image.getRaster().setPixels(0, 0, 90, 60, repeat(90 * 60, 0x20));
        assertQuarters(decoder.decode(write(format, image, false), 64), 0x202020, 0x202020, 0x202020, 0x202020);
    }

    /** The samples are one orange at half strength: as inverted inks, and as the YCC of the inks. */
    @ParameterizedTest
    @CsvSource({"-1,255,128,0", "0,255,128,0", "2,104,213,54"})
    void readsCmykAndYcck(byte transform, int first, int second, int third) throws Exception {
        WritableRaster raster = Raster.createInterleavedRaster(DataBuffer.TYPE_BYTE, 160, 96, 4, null);
        raster.setPixels(0, 0, 160, 96, repeat(160 * 96, first, second, third, 128));
        byte[] file = write("jpeg", new IIOImage(raster, null, null), param -> {});
        if (transform >= 0) {
            file = withSegment(file, 0xee, "Adobe", new byte[] {0, 100, 0, 0, 0, 0, transform});
        }
        assertQuarters(decoder.decode(file, 160), 0x804000, 0x804000, 0x804000, 0x804000);
        assertQuarters(decoder.decode(file, 40), 0x804000, 0x804000, 0x804000, 0x804000);
    }

    @Test
    void aFrameWithoutHuffmanTablesUsesTheStandardOnesNotThePreviousFiles() throws Exception {
        byte[] whole = plain("jpeg", 96, 64);
        byte[] bare = splice(whole, find(whole, "ffc4"), find(whole, "ffda"), new byte[0]);
        byte[] expected = pixels(decoder.decode(whole, 96));
        decoder.decode(write("jpeg", quarters(96, 64, BufferedImage.TYPE_INT_RGB), true), 96);
        assertThat(pixels(decoder.decode(bare, 96))).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"jpeg", "png"})
    void ignoresWhatFollowsTheImage(String format) throws Exception {
        byte[] file = plain(format, 96, 64);
        byte[] padded = splice(file, file.length, file.length, Arrays.copyOf(plain(format, 30, 30), 100));
        decoder.inspect(padded, 96 * 64);
        assertThat(pixels(decoder.decode(padded, 96))).isEqualTo(pixels(decoder.decode(file, 96)));
    }

    @ParameterizedTest
    @CsvSource({"jpeg,1,1,416,416", "png,1,1,416,416", "jpeg,30000,1,416,1", "png,1,30000,1,416", "png,100000,2,416,1"})
    void scalesExtremeShapes(String format, int width, int height, int toWidth, int toHeight) throws Exception {
        Picture picture = decoder.decode(plain(format, width, height), 416);
        assertThat(List.of(picture.width(), picture.height())).containsExactly(toWidth, toHeight);
    }

    @Test
    void refusesWorkOnceClosed() {
        decoder.close();
        assertThatThrownBy(() -> decoder.decode(plain("png", 8, 8), 8)).hasMessage("The decoder is closed.");
    }

    private static int[] repeat(int times, int... samples) {
        int[] all = new int[times * samples.length];
        Arrays.setAll(all, i -> samples[i % samples.length]);
        return all;
    }
}
