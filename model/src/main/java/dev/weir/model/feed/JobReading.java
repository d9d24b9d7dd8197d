package dev.weir.model.feed;

import java.util.Locale;

/** The job's own metrics. Each is a number summed over the job, but for {@link #DELETION_PAUSE} and {@link #TROUBLE}. */
public enum JobReading {
    /** Sources that have looked through all their input at least once. */
    SOURCES_READY,
    /** Sources that wait for room in the spool. */
    SOURCES_PAUSED,
    /** The images that the first look through a folder has found so far. */
    FILES_FOUND,
    FILES_PENDING,
    /** Those of the pending files that are videos, whose frames are not known before they are read. */
    VIDEOS_PENDING,
    FILES_HIDDEN,
    FILES_TEMPORARY,
    FILES_NOT_IMAGES,
    FILES_LINKED,
    FOLDERS_UNREADABLE,
    /** The lost granules whose input the sources of folders have looked for. */
    REFILLS_FOLLOWED,
    FRAMES_IN_INBOX,
    FRAMES_ADMITTED,
    /** Frames that were dropped because the catalog has them already. */
    FRAMES_KNOWN,
    FRAMES_DETECTED,
    /** Rises while filters work: with each frame that one asks for, and while a worker is within its time. */
    FILTER_STEPS,
    GRANULES_REPROCESSED,
    /** Granules that sources have read from messages, or refused. */
    NOTICES_READ,
    /** Notices that were dropped because the catalog has them already. */
    NOTICES_KNOWN,
    /** Notices whose files are yet to be fetched. */
    FETCHES_OPEN,
    /** How often a granule's standing with roll-off has changed. */
    STANDINGS_CHANGED,
    GRANULES_ROLLED_OFF,
    /** Executions that wait for their time or for approval. */
    OPERATIONS_WAITING,
    /** What is due now and not done, other than frames, fetches and orders. A run with --once waits for it. */
    TASKS_OPEN,
    GRANULES_CATALOGED,
    INPUTS_REJECTED,
    ROWS_COMMITTED,
    /** The tries at a commit that have failed since the last one that succeeded before this start. */
    COMMIT_FAILURES,
    ROWS_READ_BACK,
    /** The rows of sites that a centre's read-back has passed over. They need table maintenance like any others. */
    SITE_ROWS_SEEN,
    READ_BACK_ROUNDS,
    ORDERS_OPEN,
    /** Sent or read back, less those of tries that failed. */
    BYTES_MOVED,
    BYTES_STORED,
    BLOBS_STORED,
    MAINTENANCE_RUNNING,
    /** Why deletions are paused and what ends that, in words; empty when they are not. */
    DELETION_PAUSE,
    /** What keeps a source or a link from working, in words; empty when nothing does. */
    TROUBLE;

    public String metricName() {
        return "weir_" + name().toLowerCase(Locale.ROOT);
    }
}
