package dev.weir.filter;

import org.jspecify.annotations.Nullable;

/**
 * Says which pixels of a frame a filter wants. Begin with {@link #WHOLE}, {@link #scaled} or {@link #of}.
 *
 * @param size the length to which the longer side is scaled, or 0 for the frame's own resolution
 * @param region null for all of the frame
 * @param bgr whether each pixel is blue, green and red, and not red, green and blue
 */
public record PixelRequest(int size, @Nullable Region region, boolean bgr) {
    public static final PixelRequest WHOLE = new PixelRequest(0, null, false);

    private static final int MAX_SIZE = 8192;

    /** A part of the upright frame, in its own pixels from the top left. It is cut to the frame. */
    public record Region(int x, int y, int width, int height) {}

    public PixelRequest {
        if (size < 0 || size > MAX_SIZE) {
            throw new IllegalArgumentException("a frame's size must be from 1 to " + MAX_SIZE + ", not " + size);
        }
        if (size > 0 && region != null) {
            throw new IllegalArgumentException("a region comes at the frame's own resolution, and takes no size");
        }
    }

    public static PixelRequest scaled(int size) {
        return new PixelRequest(size, null, false);
    }

    public static PixelRequest of(Region region) {
        return new PixelRequest(0, region, false);
    }

    public PixelRequest inBgr() {
        return new PixelRequest(size, region, true);
    }
}
