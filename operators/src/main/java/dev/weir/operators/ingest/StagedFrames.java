package dev.weir.operators.ingest;

import dev.weir.model.camera.Frame;
import dev.weir.model.naming.Names;
import dev.weir.model.reject.BadInputException;
import dev.weir.model.reject.RejectCode;
import dev.weir.model.store.BlobStore;
import dev.weir.model.store.SpoolLayout;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;

/** Reads frames back from the inbox. */
final class StagedFrames {
    private StagedFrames() {}

    static byte[] read(BlobStore spool, Frame frame) throws IOException, BadInputException {
        byte[] content;
        try (InputStream in = spool.open(SpoolLayout.staged(frame))) {
            content = in.readNBytes(Math.toIntExact(frame.sizeBytes()));
        } catch (NoSuchFileException missing) {
            throw new BadInputException(RejectCode.INPUT_VANISHED, "the frame was deleted from the spool");
        }
        if (!Names.sha256(content).equals(frame.sha256())) {
            throw new BadInputException(RejectCode.UNREADABLE_FILE, "the frame was damaged while it lay in the spool");
        }
        return content;
    }
}
