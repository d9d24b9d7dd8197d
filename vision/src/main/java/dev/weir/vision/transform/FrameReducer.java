package dev.weir.vision.transform;

import dev.weir.model.vision.Transform;
import dev.weir.model.workflow.Reduction;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** Scales, recompresses and thins out the frames of a chunk. */
public final class FrameReducer implements Transform {
    @Override
    public void apply(Reduction reduction, InputStream frames, OutputStream reduced) throws IOException {
        throw new IOException("not written yet");
    }

    @Override
    public void close() {}
}
