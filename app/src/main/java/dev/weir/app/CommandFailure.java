package dev.weir.app;

/** A failure whose message is all that the user needs. */
public final class CommandFailure extends RuntimeException {
    public static final int FAILED = 1;
    public static final int USAGE = 2;

    private static final long serialVersionUID = 1L;

    private final int exitCode;

    private CommandFailure(String message, int exitCode) {
        super(message);
        this.exitCode = exitCode;
    }

    public static CommandFailure failed(String message) {
        return new CommandFailure(message, FAILED);
    }

    public static CommandFailure usage(String message) {
        return new CommandFailure(message, USAGE);
    }

    public int exitCode() {
        return exitCode;
    }
}
