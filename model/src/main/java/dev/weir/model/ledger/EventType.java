package dev.weir.model.ledger;

/** The kinds of ledger event. Their names are stored, in lower case, so they never change. */
public enum EventType {
    /** A copy was written, read back and found to match its checksum. */
    STORED,
    /** A try at making, freeing or deleting a copy failed and will be repeated. */
    TRANSFER_FAILED,
    /** A copy that the ledger knew is no longer in its tier. */
    COPY_LOST,
    /** A blob left the spool, since the named copy stands in for it. */
    SPOOL_FREED,
    COPY_DELETED,
    REDRIVE_REQUESTED,
    /** The source was told to read a rejected input again. */
    REDRIVE_STARTED,

    /** A notice was accepted, and waits for its files or its response. It has no revision yet. */
    NOTIFIED,
    /** A notice made no revision: it describes the named one again, or {@code duplicate_handling} is {@code skip}. */
    NOTICE_ABSORBED,
    /** A CNM response was sent. */
    RESPONDED,
    /** Orders the deletion of a revision's copies, since a newer revision is stored. */
    REPLACED,

    /** A granule is kept from every automatic deletion. The operation id names the hold. */
    HELD,
    /** The hold with this operation id ends. */
    UNHELD,

    /** A user asked for one execution of a roll-off. */
    ROLLOFF_REQUESTED,
    /** The job began an execution. */
    ROLLOFF_STARTED,
    /** An execution found a granule due. */
    IDENTIFIED,
    /** An execution has identified all its granules, and waits for an operator. */
    ROLLOFF_WAITING,
    /** An execution needs approval, since fewer granules invalidate than are invalidated. */
    MATCH_DOUBTFUL,
    /** An execution needs approval, since it would shrink its collection too far. */
    BRAKE_ENGAGED,
    /** A user waived the wait of an execution that had yet to identify its granules. The brake still holds. */
    WAIT_WAIVED,
    APPROVED,
    /** A hold that is committed after this may come too late. */
    DELETION_ORDERED,
    /** An execution lets go of a granule, which stays. */
    SPARED,
    /** Orders the deletion of all copies of a revision and of those before it. Nothing undoes it. */
    ROLLED_OFF,
    /** The webhook was told that an execution waits. */
    WAIT_ANNOUNCED,
    /** The webhook was told that an execution has ended. */
    END_ANNOUNCED,

    OPERATION_SUCCEEDED,
    OPERATION_FAILED,
    OPERATION_CANCELLED
}
