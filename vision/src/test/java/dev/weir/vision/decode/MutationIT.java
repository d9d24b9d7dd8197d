package dev.weir.vision.decode;

import static dev.weir.vision.decode.TestImages.exif;
import static dev.weir.vision.decode.TestImages.pixels;
import static dev.weir.vision.decode.TestImages.quarters;
import static dev.weir.vision.decode.TestImages.withSegment;
import static dev.weir.vision.decode.TestImages.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.model.reject.BadInputException;
import dev.weir.model.vision.Picture;
import dev.weir.vision.NativeMemory;
import java.awt.image.BufferedImage;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class MutationIT {
    private static final int FILES = 10_000;

    @AutoClose
    private final FfmpegDecoder decoder = new FfmpegDecoder();

    @Test
    void damagedFilesAreDecodedOrRejectedAndLeaveNothingBehind() throws Exception {
        BufferedImage image = quarters(150, 100, BufferedImage.TYPE_INT_RGB);
        List<byte[]> seeds = List.of(
                withSegment(write("jpeg", image, false), 0xe1, "Exif\0\0", exif(6, ByteOrder.BIG_ENDIAN)),
                write("jpeg", image, true),
                write("jpeg", quarters(150, 100, BufferedImage.TYPE_BYTE_GRAY), false),
                write("png", image, true),
                write("png", quarters(150, 100, BufferedImage.TYPE_BYTE_INDEXED), false));
        byte[] expected = pixels(decoder.decode(seeds.get(0), 64));
        Random random = new Random(2);
        rejectedOf(seeds, random);
        long before = NativeMemory.megabytes();

        assertThat(rejectedOf(seeds, random)).isBetween(FILES / 4, FILES - 500);
        for (int i = 0; i < 500; i++) {
            try (FfmpegDecoder other = new FfmpegDecoder()) {
                other.decode(seeds.get(0), 200);
            }
        }

        assertThat(NativeMemory.megabytes() - before).isLessThan(25);
        assertThat(pixels(decoder.decode(seeds.get(0), 64))).isEqualTo(expected);
    }

    private int rejectedOf(List<byte[]> seeds, Random random) {
        int rejected = 0;
        for (int i = 0; i < FILES; i++) {
            byte[] file = seeds.get(i % seeds.size()).clone();
            for (int n = random.nextInt(3); n >= 0; n--) {
                int at = random.nextInt(random.nextBoolean() ? Math.min(250, file.length) : file.length);
                file[at] = (byte) (random.nextBoolean() ? random.nextInt() : file[at] ^ (1 << random.nextInt(8)));
            }
            try {
                decoder.inspect(file, 200_000);
                Picture picture = decoder.decode(file, random.nextBoolean() ? 64 : 160);
                assertThat(picture.bgr().remaining()).isEqualTo(3 * picture.width() * picture.height());
            } catch (BadInputException e) {
                rejected++;
            }
        }
        return rejected;
    }
}
