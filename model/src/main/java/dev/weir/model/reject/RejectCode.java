package dev.weir.model.reject;

/** Why an input was refused. The names are stored in the {@code rejects} table, so they never change. */
public enum RejectCode {
    EMPTY_FILE,
    FILE_TOO_LARGE,
    UNREADABLE_FILE,
    INPUT_VANISHED,
    PATH_MISMATCH,
    NOT_AN_IMAGE,
    TRUNCATED_IMAGE,
    CORRUPT_IMAGE,
    TOO_MANY_PIXELS,
    MALFORMED_EVENT,
    SOURCE_NOT_ALLOWED
}
