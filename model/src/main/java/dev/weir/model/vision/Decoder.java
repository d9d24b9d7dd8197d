package dev.weir.model.vision;

import dev.weir.model.reject.BadInputException;

/** Turns image files into pictures. An instance serves one thread. */
public interface Decoder extends AutoCloseable {
    /** Checks, without decoding it, that a file is a whole image of at most {@code maxPixels}. */
    void inspect(byte[] file, long maxPixels) throws BadInputException;

    /** Decodes an inspected file and scales its longer side to {@code size}. The pixels last until the next call. */
    Picture decode(byte[] file, int size) throws BadInputException;

    /** A small upright JPEG of an inspected file. */
    byte[] thumbnail(byte[] file) throws BadInputException;

    @Override
    void close();
}
