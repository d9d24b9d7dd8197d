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
    NOT_A_VIDEO,
    TRUNCATED_VIDEO,
    CORRUPT_VIDEO,
    /** A video that the first release cataloged in pieces, which do not hold all of it. */
    INCOMPLETE_PIECES,
    /** A user's detector failed on the frame. */
    DETECTOR_FAILED,
    /** A filter failed on a granule, which is cataloged without its result. */
    FILTER_FAILED,
    MALFORMED_EVENT,
    SOURCE_NOT_ALLOWED,
    /** A message that announces no granule, such as a CNM response or the removal of an S3 object. */
    NOT_A_GRANULE,
    UNKNOWN_COLLECTION,
    /** A granule that is to be copied, and names no file. */
    NO_FILES,
    FILE_NOT_FOUND,
    ACCESS_DENIED,
    /** A web page came in the place of a file. */
    LOGIN_PAGE,
    SIZE_MISMATCH,
    CHECKSUM_MISMATCH,
    /** A further revision, where {@code duplicate_handling} is {@code error}. */
    DUPLICATE_GRANULE,
    /** A revision that came after a newer one. */
    SUPERSEDED,
    /** A new revision of a granule that has rolled off, which the rules would not keep either. */
    ROLLED_OFF,
    /** Another live granule begins at the same instant, where {@code one_per_scan_time} is set. */
    SCAN_TIME_TAKEN,
    /** An S3 event for the key of a live granule, from another bucket. */
    BUCKET_CLASH;

    /** Whether it says that a video's own bytes could not be decoded. Such a video is stored all the same. */
    public boolean isUndecodable() {
        return this == NOT_A_VIDEO || this == TRUNCATED_VIDEO || this == CORRUPT_VIDEO || this == CORRUPT_IMAGE;
    }
}
