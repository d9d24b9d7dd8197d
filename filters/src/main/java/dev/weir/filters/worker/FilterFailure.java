package dev.weir.filters.worker;

import static java.util.Objects.requireNonNull;

import java.io.IOException;

/** A filter has failed on a granule, or could not start. The first line of the message is the cause, and any traceback follows. */
public final class FilterFailure extends IOException {
    private static final long serialVersionUID = 1L;

    /** How it failed. */
    public enum Cause {
        /** It said so itself, gave a wrong result, or its worker ended. */
        ERROR,
        TIMEOUT,
        /** Its worker got a signal that was meant for Weir, as from Ctrl-C. */
        SIGNAL
    }

    private final Cause kind;

    public FilterFailure(String message) {
        this(Cause.ERROR, message);
    }

    FilterFailure(Cause kind, String message) {
        super(message);
        this.kind = kind;
    }

    public Cause kind() {
        return kind;
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }
}
