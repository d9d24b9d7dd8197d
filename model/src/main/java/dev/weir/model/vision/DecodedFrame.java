package dev.weir.model.vision;

import dev.weir.model.reject.BadInputException;

/** A frame as its decoder gave it, from which pictures of several sizes can be made. Its decoder's thread uses and closes it. */
public interface DecodedFrame extends AutoCloseable {
    /** In place of a size: the frame's own resolution. */
    int FULL_SIZE = 0;

    /** About how much memory it holds. */
    long sizeBytes();

    /** Whether it is what decoding for this size gives. A large JPEG is decoded with less detail for a small size. */
    boolean serves(int size);

    /**
     * The frame with its longer side scaled to {@code size}. The pixels last until the decoder's next picture.
     *
     * @param rgb whether each pixel is red, green and blue, and not the other way round
     */
    Picture picture(int size, boolean rgb) throws BadInputException;

    @Override
    void close();
}
