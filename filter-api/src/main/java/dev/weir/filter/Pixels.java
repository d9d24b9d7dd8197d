package dev.weir.filter;

import java.nio.ByteBuffer;

/**
 * An upright picture. Its bytes last until the filter next asks for pixels.
 *
 * @param originalWidth of the whole upright frame, as is {@code originalHeight}
 * @param bytes {@code height} rows of {@code width} pixels, three bytes each, with no padding
 */
public record Pixels(int originalWidth, int originalHeight, int width, int height, ByteBuffer bytes) {}
