package dev.weir.model.vision;

import dev.weir.model.camera.Clip;
import dev.weir.model.reject.BadInputException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.nio.file.Path;
import java.time.Duration;

/** Cuts and decodes video. It keeps nothing between calls, so threads can share it. */
public interface Videos extends Serializable {
    /**
     * Opens a file that is to be cut into pieces of about {@code chunk}, unless it is short. One that cannot be decoded
     * gives a single clip of no frames.
     *
     * @throws BadInputException if it is empty, is text, or has too many pixels
     */
    Recording open(Path file, Duration chunk, long maxPixels) throws IOException, BadInputException;

    /**
     * Writes a piece again that this or an earlier release cut from {@code file}. The caller checks what it gets.
     *
     * @param sha256 of the piece
     */
    void remake(Path file, Clip clip, String sha256, OutputStream out) throws IOException, BadInputException;

    /** Reads {@code clip} to its end, and leaves it open. */
    Playback play(InputStream clip, long maxPixels) throws IOException, BadInputException;
}
