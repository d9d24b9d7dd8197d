package dev.weir.vision.encode;

import java.awt.image.BufferedImage;

/** Makes PNG files. */
public final class PngEncoder {
    private PngEncoder() {}

    public static byte[] encode(BufferedImage image) {
        return ImageBytes.of(image, "png", param -> {});
    }
}
