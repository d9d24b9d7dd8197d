package dev.weir.model.ledger;

/**
 * The kinds of {@link LedgerEvent}, grouped by the record that holds their details. Their names are stored, in lower
 * case, so they never change.
 */
public enum EventType {
    // CopyEvent
    /** A copy was written, and found to match its checksum. */
    STORED,
    /** A try at making, freeing or deleting a copy failed and will be repeated. */
    TRANSFER_FAILED,
    /** A copy that the ledger knew is no longer in its tier. */
    COPY_LOST,
    /** A blob left the spool, since the named copy stands in for it. */
    SPOOL_FREED,
    /** The spool dropped a blob for lack of room, so its granule waits as the files in its input folder. */
    SPOOL_SHED,
    /** A lost blob lies in the spool again, made from input that came again. */
    REFILLED,
    /** A copy is surplus. A hold that is committed after this may come too late for it. */
    REMOVAL_PROPOSED,
    /** Orders a copy deleted, once another is verified. Nothing undoes it. */
    REMOVAL_ORDERED,
    COPY_DELETED,
    /** A copy lies in an archive class, and cannot be read until its store has restored it. */
    RESTORE_REQUESTED,
    /** A missing or damaged copy was written again, from a good one. */
    REPAIRED,
    /** The blob was written to the disk whose id is the uri, to become this copy. */
    SHIPPED,

    // GranuleEvent
    /** A newer revision is stored. A hold that is committed after this may come too late for the old one. */
    REPLACEMENT_PROPOSED,
    /** Orders the deletion of a revision's copies, since a newer revision is stored. */
    REPLACED,
    /** The provider has deleted this revision from CMR. It keeps its copies, and invalidates or replaces no other. */
    WITHDRAWN,
    /** A granule is kept from every automatic deletion. The operation id names the hold. */
    HELD,
    /** The hold with this operation id ends. */
    UNHELD,
    /** An execution found a granule due, or a user named it. */
    IDENTIFIED,
    /** An execution lets go of a granule, which stays. */
    SPARED,
    /** Orders the deletion of all copies of a revision and of those before it. Nothing undoes it. */
    ROLLED_OFF,
    /** The tombstone of a granule whose other rows leave the catalog. Its start is the time of the last of them. */
    PURGED,
    /** No source can deliver a purged granule again, so its tombstone goes too. */
    FORGOTTEN,
    /** A user wants a granule in the first tier, under a lease. */
    POPULATE_REQUESTED,
    /** Gives a lease its new length in all, counted from its granule's arrival. */
    LEASE_EXTENDED,
    LEASE_RELEASED,
    /** A user wants a granule in a tier, and that it stays there. */
    MOVE_REQUESTED,
    /** Policies apply to it again, from where it is. */
    MOVE_RELEASED,
    /** The job has taken up a granule's part in a populate or a move. */
    REQUEST_STARTED,
    REQUEST_FULFILLED,
    REQUEST_FAILED,
    /** A user takes back a granule's part, which then counts for nothing. */
    REQUEST_CANCELLED,
    /** A granule belongs in a later tier, by its age or to make room, or in another by a new route. With an operation id, it is reduced. */
    DEMOTION_ORDERED,
    /** A user wants filters run again on a granule. The rule has the {@link ReprocessTerms}. */
    REPROCESS_REQUESTED,

    // ResultEvent
    /** Filters have run again on a granule, or it was routed anew. */
    REPROCESSED,

    // OperationEvent
    /** A user asked for one execution of a roll-off. */
    ROLLOFF_REQUESTED,
    /** A user wants granules deleted. The same commit has an {@link #IDENTIFIED} for each. */
    DELETE_REQUESTED,
    /** The job began an execution. */
    ROLLOFF_STARTED,
    /** An execution has identified all its granules, and waits for an operator. */
    ROLLOFF_WAITING,
    /** An execution reduces its granules in place of deleting them. The row has the tier and the rendition. */
    TRANSFORM_PLANNED,
    /** An execution needs approval, since fewer granules invalidate than are invalidated. */
    MATCH_DOUBTFUL,
    /** An execution needs approval, since it would shrink its collection too far. */
    BRAKE_ENGAGED,
    /** A user waived the wait of an execution that had yet to identify its granules. The brake still holds. */
    WAIT_WAIVED,
    APPROVED,
    /** An execution's wait is over, and its granules are to go. A hold that is committed after this may come too late. */
    DELETION_ORDERED,
    /** The webhook was told that an execution waits. */
    WAIT_ANNOUNCED,
    /** The webhook was told that an execution has ended. */
    END_ANNOUNCED,
    OPERATION_SUCCEEDED,
    OPERATION_FAILED,
    OPERATION_CANCELLED,

    // MessageEvent
    /** A notice was accepted, and waits for its files or its response. It has no revision yet. */
    NOTIFIED,
    /** A notice made no revision: it describes the named one again, or {@code duplicate_handling} is {@code skip}. */
    NOTICE_ABSORBED,
    /** A CNM response was sent. */
    RESPONDED,

    // RedriveEvent
    REDRIVE_REQUESTED,
    /** The source was told to read a rejected input again. */
    REDRIVE_STARTED,

    // JobEvent
    /** The site's copies in the tier that the rule names now lie below the URI in the subject, under the same keys. */
    TIER_MOVED,
    /** The rule is the alarm's kind, and the subject its subject. All rows of one alarm have its start. */
    ALARM_RAISED,
    ALARM_CLEARED,
    /** The webhook was told that an alarm was raised. */
    RAISE_ANNOUNCED,
    /** The webhook was told that an alarm was cleared. */
    CLEAR_ANNOUNCED,
    /** Nothing could be committed from its start until its time. */
    COMMITS_FAILED,
    /** A {@link DeletionPause} begins. The rule is its cause, and the subject its id. */
    DELETIONS_PAUSED,
    DELETIONS_RESUMED,
    /** The machine's clock went from its start to its time. The subject numbers the steps. */
    CLOCK_STEPPED,
    /** The job started with another workflow. The subject is its number, and the reason says what it means, as JSON. */
    WORKFLOW_STARTED
}
