package dev.weir.vision.transform;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.commons.compress.archivers.tar.TarConstants.DEFAULT_RCDSIZE;

import com.google.common.io.CountingInputStream;
import dev.weir.model.camera.PrimaryBlob;
import dev.weir.model.vision.Transform;
import dev.weir.model.workflow.Reduction;
import dev.weir.vision.video.VideoReducer;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PushbackInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;

/** The built-in transform. It scales, recompresses and thins out a chunk's frames, one in memory at a time. */
public final class FrameReducer implements Transform {
    private static final int END_MARKER_BYTES = 2 * DEFAULT_RCDSIZE;

    private static final String NOT_WHOLE = "the blob is not a whole tar of frames, so it cannot be reduced";

    private final FrameShrinker shrinker = new FrameShrinker();

    @Override
    public void apply(Reduction reduction, InputStream frames, OutputStream reduced) throws IOException {
        PushbackInputStream blob = new PushbackInputStream(frames, DEFAULT_RCDSIZE);
        byte[] head = blob.readNBytes(DEFAULT_RCDSIZE);
        blob.unread(head);
        if (TarArchiveInputStream.matches(head, head.length)) {
            reduceStills(reduction, blob, reduced);
            return;
        }
        VideoReducer.reduce(reduction, blob, reduced);
    }

    private void reduceStills(Reduction reduction, InputStream frames, OutputStream reduced) throws IOException {
        CountingInputStream counted = new CountingInputStream(frames);
        TarArchiveInputStream in = new TarArchiveInputStream(counted, UTF_8.name());
        TarArchiveOutputStream out = PrimaryBlob.newTar(reduced);
        long seen = 0;
        long endOfFrames = 0;
        for (TarArchiveEntry frame; (frame = in.getNextEntry()) != null; seen++) {
            endOfFrames = counted.getCount() + frame.getSize();
            if (seen % reduction.keepEvery() == 0) {
                write(out, frame, shrinker.shrink(frame.getName(), in.readAllBytes(), reduction));
            }
        }
        // The reader takes input that stops between two frames for a whole tar.
        if (seen == 0 || counted.getCount() < endOfFrames + END_MARKER_BYTES) {
            throw new IOException(NOT_WHOLE);
        }
        out.finish();
    }

    private static void write(TarArchiveOutputStream out, TarArchiveEntry original, byte[] file) throws IOException {
        out.putArchiveEntry(PrimaryBlob.entry(
                original.getName(), file.length, original.getLastModifiedTime().toInstant()));
        out.write(file);
        out.closeArchiveEntry();
    }

    @Override
    public void close() {
        shrinker.close();
    }
}
