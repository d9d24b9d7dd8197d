package dev.weir.model.catalog;

/** A fault that no restart of the job would mend. */
public final class UnrecoverableException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public UnrecoverableException(String message) {
        super(message);
    }
}
