package dev.weir.operators.ingest;

import com.google.common.hash.Hashing;
import com.google.common.hash.HashingInputStream;
import com.google.common.io.ByteStreams;
import dev.weir.model.camera.Frame;
import dev.weir.model.naming.StoredNames;
import dev.weir.model.reject.BadInputException;
import dev.weir.model.reject.RejectCode;
import dev.weir.model.store.BlobStore;
import dev.weir.model.store.SpoolLayout;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.NoSuchFileException;

/** Reads stills and clips from the spool's inbox for the steps after {@link Admission}, and checks their checksums. */
final class StagedFrames {
    private StagedFrames() {}

    /** For a still; a clip may be larger than the heap. */
    static byte[] read(BlobStore spool, Frame frame) throws IOException, BadInputException {
        byte[] content;
        try (InputStream in = open(spool, frame)) {
            content = in.readNBytes(Math.toIntExact(frame.sizeBytes()));
        }
        verify(frame, StoredNames.sha256(content));
        return content;
    }

    /** Throws at the end, if what it has copied is not the frame. */
    static void copy(BlobStore spool, Frame frame, OutputStream out) throws IOException, BadInputException {
        try (HashingInputStream in = new HashingInputStream(Hashing.sha256(), open(spool, frame))) {
            in.transferTo(out);
            verify(frame, in.hash().toString());
        }
    }

    /** Its bytes, unverified. */
    private static InputStream open(BlobStore spool, Frame frame) throws IOException, BadInputException {
        try {
            return ByteStreams.limit(spool.open(SpoolLayout.staged(frame)), frame.sizeBytes());
        } catch (NoSuchFileException missing) {
            throw new BadInputException(RejectCode.INPUT_VANISHED, "the frame was deleted from the spool");
        }
    }

    private static void verify(Frame frame, String sha256) throws BadInputException {
        if (!sha256.equals(frame.sha256())) {
            throw new BadInputException(RejectCode.UNREADABLE_FILE, "the frame was damaged while it lay in the spool");
        }
    }
}
