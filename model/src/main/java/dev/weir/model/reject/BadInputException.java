package dev.weir.model.reject;

import static java.util.Objects.requireNonNull;

/** The input itself is at fault, so a second try would fail again. Passing faults are {@code IOException}s. */
public final class BadInputException extends Exception {
    private static final long serialVersionUID = 1L;

    private final RejectCode code;

    public BadInputException(RejectCode code, String message) {
        super(message);
        this.code = code;
    }

    public RejectCode code() {
        return code;
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }
}
