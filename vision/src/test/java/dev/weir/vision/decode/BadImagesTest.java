package dev.weir.vision.decode;

import static dev.weir.vision.decode.TestImages.find;
import static dev.weir.vision.decode.TestImages.plain;
import static dev.weir.vision.decode.TestImages.quarters;
import static dev.weir.vision.decode.TestImages.splice;
import static dev.weir.vision.decode.TestImages.withSegment;
import static dev.weir.vision.decode.TestImages.write;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.model.reject.BadInputException;
import dev.weir.model.reject.RejectCode;
import dev.weir.vision.demo.DrawnFootage;
import dev.weir.vision.demo.DrawnFootage.Scene;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import javax.imageio.ImageIO;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BadImagesTest {
    private static final long LIMIT = 1_000_000;

    @AutoClose
    private final FfmpegDecoder decoder = new FfmpegDecoder();

    @Test
    void namesWhatIsNotAnImage() throws Exception {
        refused(new byte[0], RejectCode.EMPTY_FILE, "empty");
        refused("\n<!DOCTYPE html><title>401</title>".getBytes(UTF_8), RejectCode.NOT_AN_IMAGE, "looks like HTML");
        refused("Caméra occupée\r\n".getBytes(UTF_8), RejectCode.NOT_AN_IMAGE, "looks like text");
        refused(new byte[4096], RejectCode.NOT_AN_IMAGE, "zero bytes");
        refused(plain("gif", 20, 20), RejectCode.NOT_AN_IMAGE, "looks like GIF");
        refused(plain("bmp", 20, 20), RejectCode.NOT_AN_IMAGE, "looks like BMP");
        refused(new byte[] {1, 2, 3}, RejectCode.NOT_AN_IMAGE, "not a JPEG or PNG image.");
        byte[] arithmetic = plain("jpeg", 20, 20);
        arithmetic[find(arithmetic, "ffc0") + 1] = (byte) 0xc9;
        refused(arithmetic, RejectCode.NOT_AN_IMAGE, "arithmetic-coded");
    }

    @Test
    void aCutAtAnyByteIsTruncation() throws Exception {
        byte[] withThumbnail = withSegment(plain("jpeg", 40, 30), 0xe1, "Exif\0\0", plain("jpeg", 8, 8));
        byte[] progressive = write("jpeg", quarters(40, 30, BufferedImage.TYPE_INT_RGB), true);
        for (byte[] file : List.of(withThumbnail, progressive, plain("png", 40, 30))) {
            decoder.inspect(file, LIMIT);
            for (int length = 1; length < file.length; length++) {
                refused(Arrays.copyOf(file, length), RejectCode.TRUNCATED_IMAGE, "stops at byte " + length);
            }
        }
    }

    @Test
    void refusesHugeImagesFromTheirHeaders() throws Exception {
        byte[] jpeg = plain("jpeg", 16, 16);
        ByteBuffer.wrap(jpeg)
                .position(find(jpeg, "ffc0") + 5)
                .putChar((char) 30_000)
                .putChar((char) 30_000);
        byte[] png = plain("png", 16, 16);
        ByteBuffer.wrap(png).putInt(16, 30_000).putInt(20, 30_000);
        for (byte[] file : List.of(jpeg, png)) {
            refused(file, RejectCode.TOO_MANY_PIXELS, "30000 x 30000, more than the limit of 1000000");
            fails(() -> decoder.decode(file, 416), RejectCode.TOO_MANY_PIXELS, "30000 x 30000");
        }
        fails(() -> decoder.inspect(plain("png", 16, 16), 255), RejectCode.TOO_MANY_PIXELS, "limit of 255");
    }

    @ParameterizedTest
    @CsvSource({"false,640", "false,100", "true,640", "true,100"})
    void aJpegThatLacksDataIsCorruptEvenWithItsEndMarker(boolean progressive, int size) throws Exception {
        byte[] file =
                write("jpeg", ImageIO.read(new ByteArrayInputStream(DrawnFootage.frame(Scene.YARD, 50))), progressive);
        for (int percent : List.of(10, 30, 60, 90)) {
            byte[] cut = splice(file, file.length * percent / 100, file.length - 2, new byte[0]);
            fails(() -> decoder.decode(cut, size), RejectCode.CORRUPT_IMAGE, "JPEG is corrupt");
        }
    }

    @Test
    void aJpegThatLacksRestartIntervalsIsCorrupt() throws Exception {
        byte[] block = plain("jpeg", 16, 16);
        int data = find(block, "ffda") + 14;
        ByteBuffer scan = ByteBuffer.allocate(4 * (block.length - data));
        for (int i = 0; i < 4; i++) {
            scan.put(block, data, block.length - 2 - data).putChar((char) (i < 3 ? 0xffd0 + i : 0xffd9));
        }
        byte[] file = withSegment(splice(block, data, block.length, scan.array()), 0xdd, "", new byte[] {0, 1});
        ByteBuffer.wrap(file).putChar(find(file, "ffc0") + 5, (char) 64);
        assertThat(decoder.decode(file, 64).height()).isEqualTo(64);
        byte[] cut = splice(file, find(file, "ffd1"), file.length - 2, new byte[0]);
        refused(cut, RejectCode.CORRUPT_IMAGE, "image data is missing");
        byte[] gap = splice(file, find(file, "ffd0"), find(file, "ffd1"), new byte[0]);
        refused(gap, RejectCode.CORRUPT_IMAGE, "image data is missing");
    }

    @Test
    void aPngWithAFlippedBitOrTooFewRowsIsCorrupt() throws Exception {
        byte[] flipped = plain("png", 64, 64);
        flipped[60] ^= 1;
        fails(() -> decoder.decode(flipped, 64), RejectCode.CORRUPT_IMAGE, "PNG is corrupt");
        byte[] taller = splice(plain("png", 64, 60), 0, 33, Arrays.copyOf(plain("png", 64, 64), 33));
        fails(() -> decoder.decode(taller, 64), RejectCode.CORRUPT_IMAGE, "PNG is corrupt");
    }

    @Test
    void anImageStartedOverAnUnfinishedOneIsCorrupt() throws Exception {
        byte[] file = plain("jpeg", 64, 64);
        refused(splice(file, file.length - 40, file.length, file), RejectCode.CORRUPT_IMAGE, "another image starts");
    }

    private void refused(byte[] file, RejectCode code, String cause) {
        fails(() -> decoder.inspect(file, LIMIT), code, cause);
    }

    private static void fails(ThrowingCallable call, RejectCode code, String cause) {
        assertThatThrownBy(call)
                .hasMessageContaining(cause)
                .isInstanceOfSatisfying(
                        BadInputException.class, e -> assertThat(e.code()).isEqualTo(code));
    }
}
