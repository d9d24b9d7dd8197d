package dev.weir.model.vision;

import dev.weir.model.reject.BadInputException;
import java.io.Closeable;
import java.io.IOException;

/** The frames of a clip, in the order in which they are shown. One thread uses it. */
public interface Playback extends Closeable {
    /** Moves to the next frame that decodes; false after the last. */
    boolean next() throws IOException;

    /** The time of this frame, from the start of the clip. */
    long offsetMillis();

    /** This frame with its longer side scaled to {@code size}. The pixels last until the next call. */
    Picture picture(int size) throws BadInputException;

    /** After the last frame: whether all of the clip could be read, and each frame decoded without a fault. */
    boolean wasUndamaged() throws IOException;
}
