package dev.weir.vision.decode;

import static dev.weir.vision.decode.TestImages.pixels;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.model.vision.Picture;
import dev.weir.testing.Prerequisites;
import java.awt.image.BufferedImage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SampleJpegsTest {
    @AutoClose
    private final FfmpegDecoder decoder = new FfmpegDecoder();

    /** The reference is the JDK's decoding of the file, or of its upright twin. */
    @ParameterizedTest
    @CsvSource({
        "DSCN0010,DSCN0010",
        "HMD_Nokia_8.3_5G,HMD_Nokia_8.3_5G",
        "Landscape_1,Landscape_1",
        "Landscape_3,Landscape_1",
        "Landscape_6,Landscape_1",
        "progressive-derived,progressive-derived",
        "gray-sample,gray-sample"
    })
    void agreesWithTheJdk(String name, String upright) throws Exception {
        BufferedImage reference = ImageIO.read(sample(upright).toFile());
        Picture picture = decode(name);
        assertThat(List.of(picture.originalWidth(), picture.originalHeight()))
                .containsExactly(reference.getWidth(), reference.getHeight());
        byte[] bgr = pixels(picture);
        int bands = reference.getRaster().getNumBands();
        int[] sample = new int[bands];
        double[] difference = new double[4 * 4 * 3];
        for (int y = 0; y < picture.height(); y++) {
            for (int x = 0; x < picture.width(); x++) {
                reference
                        .getRaster()
                        .getPixel(
                                (2 * x + 1) * reference.getWidth() / (2 * picture.width()),
                                (2 * y + 1) * reference.getHeight() / (2 * picture.height()),
                                sample);
                int tile = 4 * (4 * y / picture.height()) + 4 * x / picture.width();
                for (int c = 0; c < 3; c++) {
                    difference[3 * tile + c] +=
                            (bgr[3 * (y * picture.width() + x) + c] & 0xff) - sample[(2 - c) % bands];
                }
            }
        }
        assertThat(Arrays.stream(difference)
                        .map(sum -> Math.abs(sum) * 16 / (picture.width() * picture.height()))
                        .max()
                        .orElseThrow())
                .as("the worst tile's mean error, in levels")
                .isLessThan(4);
    }

    @Test
    void theCmykBookCoverIsBlue() throws Exception {
        Picture picture = decode("cmyk-sample");
        int at = 3 * (140 * picture.width() + 40);
        byte[] bgr = pixels(picture);
        assertThat(bgr[at] & 0xff).isBetween(150, 210);
        assertThat(bgr[at + 1] & 0xff).isBetween(90, 140);
        assertThat(bgr[at + 2] & 0xff).isLessThan(40);
    }

    private Picture decode(String name) throws Exception {
        byte[] file = Files.readAllBytes(sample(name));
        decoder.inspect(file, 10_000_000);
        return decoder.decode(file, 416);
    }

    private static Path sample(String name) {
        return Prerequisites.sampleData("cameras/jpeg/" + name + ".jpg");
    }
}
