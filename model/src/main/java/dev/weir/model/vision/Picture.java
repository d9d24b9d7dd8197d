package dev.weir.model.vision;

import java.nio.ByteBuffer;

/**
 * An upright, scaled frame.
 *
 * @param originalWidth of the upright frame before scaling
 * @param bgr {@code height} rows of {@code width} pixels, three bytes each, with no padding
 */
public record Picture(int originalWidth, int originalHeight, int width, int height, ByteBuffer bgr) {}
