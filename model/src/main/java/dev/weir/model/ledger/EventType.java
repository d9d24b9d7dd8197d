package dev.weir.model.ledger;

/** The kinds of ledger event. Their names are stored, in lower case, so they never change. */
public enum EventType {
    /** A copy was written, read back and found to match its checksum. */
    STORED,
    /** A try at a copy, or at freeing its blob from the spool, failed and will be repeated. */
    TRANSFER_FAILED,
    /** A copy that the ledger knew is no longer in its tier. */
    COPY_LOST,
    /** A blob left the spool, since the named copy stands in for it. */
    SPOOL_FREED,
    REDRIVE_REQUESTED,
    /** The source was told to read a rejected input again. */
    REDRIVE_STARTED
}
