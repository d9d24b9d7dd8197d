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

    /** This frame, which lasts until the caller closes it. The caller does so before it closes the playback. */
    DecodedFrame frame();

    /** Goes back or ahead, so that {@link #next} comes to the frame at this offset, perhaps after a few earlier ones. */
    void seek(long offsetMillis) throws IOException, BadInputException;

    /** After the last frame, with no seek before: whether all of the clip could be read, and each frame decoded without a fault. */
    boolean wasUndamaged() throws IOException;
}
