package dev.weir.model.vision;

import dev.weir.model.reject.BadInputException;

/** Turns image files into pictures. An instance serves one thread. */
public interface Decoder extends AutoCloseable {
    /** Checks, without decoding it, that a file is a whole image of at most {@code maxPixels}. */
    void inspect(byte[] file, long maxPixels) throws BadInputException;

    /** Decodes an inspected file with enough detail for pictures of {@code size}. The caller closes the frame. */
    DecodedFrame open(byte[] file, int size) throws BadInputException;

    /** Decodes an inspected file and scales its longer side to {@code size}. The pixels last until the next call. */
    default Picture decode(byte[] file, int size) throws BadInputException {
        try (DecodedFrame frame = open(file, size)) {
            return frame.picture(size, false);
        }
    }

    @Override
    void close();
}
