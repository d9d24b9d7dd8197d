package dev.weir.model.vision;

import dev.weir.model.camera.Clip;
import dev.weir.model.reject.BadInputException;
import dev.weir.model.store.BlobStore;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** A video file that gives its clips in order. The same file always gives the same bytes. One thread uses it. */
public interface Recording extends Closeable {
    /**
     * A whole file or one piece of it. Its content can be read until the next piece is asked for.
     *
     * @param offsetMillis from the start of the file
     * @param extension of a piece's container; empty for a whole file
     * @param footageId stands for its frames, whatever container they are in
     * @param last whether nothing is left to ask for
     */
    record Piece(
            Clip clip,
            long offsetMillis,
            String extension,
            long sizeBytes,
            String sha256,
            String footageId,
            boolean last,
            BlobStore.Content content) {
        /** With these {@link Clip#pieceIds}. */
        public Piece inPlaceOf(List<String> pieceIds) {
            return new Piece(
                    clip.inPlaceOf(pieceIds), offsetMillis, extension, sizeBytes, sha256, footageId, last, content);
        }
    }

    /** How much of a file its pieces can hold. */
    enum Condition {
        /** It is its first video and its sound, and nothing else. */
        INTACT,
        /** The same, but it ends within a packet or before its stated end. */
        CUT_SHORT,
        /** It has more, such as subtitles, a data track, a second video or an attachment. */
        HOLDS_MORE,
        /** It cannot be opened, or has junk among its packets. */
        BROKEN;

        /** Whether pieces can hold all of it, but for a packet that is half written. */
        public boolean isAllInPackets() {
            return this == INTACT || this == CUT_SHORT;
        }
    }

    /** May read the whole file. */
    Duration duration() throws IOException, BadInputException;

    /** As the container states it, in ISO form, with or without a zone. */
    Optional<String> creationTime();

    /** Empty after the last. A file that is damaged midway first gives the pieces before the damage. */
    Optional<Piece> next() throws IOException, BadInputException;

    /**
     * The same, for a piece that ends where the file once ended, even between two key frames. A file that cannot be cut
     * is still given whole.
     *
     * @param frames of the piece at that time
     * @param trackBytes the {@link #trackBytes} of that time, or empty. Packets beyond them go into the next piece.
     */
    Optional<Piece> next(int frames, List<Long> trackBytes) throws IOException, BadInputException;

    /** The file byte for byte, in place of all pieces. */
    Piece whole() throws IOException, BadInputException;

    /** Whether the piece that was given last has each of its packets as the file has it, and decodes from its start. */
    boolean checkPiece() throws IOException;

    /** May read the whole file. */
    Condition condition() throws IOException, BadInputException;

    /** After the last piece: the size of all packets of each track. */
    List<Long> trackBytes();

    /** Stands for the first frames of the file, whatever follows them. */
    String footageId(int frames) throws IOException, BadInputException;

    /** Passes over pieces of a file that is cut, without writing them. */
    void skip(int pieces) throws IOException, BadInputException;
}
