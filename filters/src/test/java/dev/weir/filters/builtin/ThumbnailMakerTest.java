package dev.weir.filters.builtin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.common.primitives.Bytes;
import dev.weir.filters.content.Decoding;
import dev.weir.filters.content.GranuleContent;
import dev.weir.filters.content.SourceFile;
import dev.weir.filters.run.FilterLoader;
import dev.weir.filters.run.FilterRunner;
import dev.weir.filters.run.Findings;
import dev.weir.filters.run.ResultSpool;
import dev.weir.model.granule.Blob;
import dev.weir.model.granule.Granule;
import dev.weir.model.store.SpoolLayout;
import dev.weir.model.vision.Decoder;
import dev.weir.model.workflow.CollectionSpec;
import dev.weir.testing.MemoryStore;
import dev.weir.testing.Samples;
import dev.weir.testing.TextVideos;
import dev.weir.vision.decode.FfmpegDecoder;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;

class ThumbnailMakerTest {
    /** An EXIF segment which says that the picture must be turned clockwise. */
    private static final byte[] TURNED = HexFormat.of()
            .parseHex("ffe10022457869660000" + "4d4d002a00000008" + "0001011200030000000100060000" + "00000000");

    private static final List<Color> QUARTERS = List.of(Color.RED, Color.GREEN, Color.BLUE, Color.BLACK);

    private final CollectionSpec collection =
            Samples.workflow(Path.of("site"), null, null).collections().get(0);

    @Test
    void thumbnailsAreSmallUprightAndRepeatable() throws IOException {
        byte[] plain = quarters("jpeg", 800, 600);
        byte[] file = Bytes.concat(Arrays.copyOf(plain, 2), TURNED, Arrays.copyOfRange(plain, 2, plain.length));
        try (Decoder decoder = new FfmpegDecoder()) {
            byte[] thumbnail = thumbnail(decoder, file);

            BufferedImage image = ImageIO.read(new ByteArrayInputStream(thumbnail));
            assertThat(List.of(image.getWidth(), image.getHeight())).containsExactly(240, 320);
            List<Color> upright = List.of(Color.BLUE, Color.RED, Color.BLACK, Color.GREEN);
            for (int i = 0; i < 4; i++) {
                float[] seen = new Color(image.getRGB(60 + i % 2 * 120, 80 + i / 2 * 160)).getRGBColorComponents(null);
                assertThat(seen).containsExactly(upright.get(i).getRGBColorComponents(null), within(0.04f));
            }
            thumbnail(decoder, quarters("png", 50, 70));
            assertThat(thumbnail(decoder, file)).isEqualTo(thumbnail);
        }
    }

    private byte[] thumbnail(Decoder decoder, byte[] file) throws IOException {
        Granule granule = Samples.granule("a", Samples.NOON, 1, "hot").granule();
        MemoryStore spool = new MemoryStore("spool");
        try (GranuleContent content = new GranuleContent(
                        GranuleContent.Kind.STILLS,
                        List.of(new SourceFile("a.jpg", Samples.NOON, () -> new ByteArrayInputStream(file))),
                        Decoding.of(decoder, new TextVideos(), collection));
                FilterRunner runner = new FilterRunner(
                        collection.allFilters().find("thumbnail").orElseThrow(),
                        collection,
                        new FilterLoader(null),
                        () -> {})) {
            runner.run(granule, content, Findings.NONE, new ResultSpool(spool, granule));
        }
        return spool.objects.get(SpoolLayout.blob(granule.spoolKey(), Blob.THUMBNAIL));
    }

    private static byte[] quarters(String format, int width, int height) throws IOException {
        BufferedImage image = new BufferedImage(width, height, BufferedImage.TYPE_3BYTE_BGR);
        Graphics2D pen = image.createGraphics();
        for (int i = 0; i < 4; i++) {
            pen.setColor(QUARTERS.get(i));
            pen.fillRect(i % 2 * width / 2, i / 2 * height / 2, width / 2, height / 2);
        }
        pen.dispose();
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ImageIO.write(image, format, out);
        return out.toByteArray();
    }
}
