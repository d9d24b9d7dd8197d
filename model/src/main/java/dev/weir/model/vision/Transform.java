package dev.weir.model.vision;

import dev.weir.model.workflow.Reduction;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** Makes the reduced version of a camera chunk. One thread uses it. */
public interface Transform extends AutoCloseable {
    /** Reads a tar of frames, and writes a tar of those that it keeps, under their own names. It closes neither stream. */
    void apply(Reduction reduction, InputStream frames, OutputStream reduced) throws IOException;

    @Override
    void close();
}
