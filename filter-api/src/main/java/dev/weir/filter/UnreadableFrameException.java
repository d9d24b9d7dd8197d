package dev.weir.filter;

import java.io.IOException;

/** A frame's own bytes cannot be decoded. Weir deals with that frame itself, so a filter may catch this and go on. */
public final class UnreadableFrameException extends IOException {
    private static final long serialVersionUID = 1L;

    public UnreadableFrameException(String message) {
        super(message);
    }
}
