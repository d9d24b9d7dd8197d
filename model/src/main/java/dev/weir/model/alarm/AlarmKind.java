package dev.weir.model.alarm;

import java.util.Locale;

/** The alarms that the job raises. Their names are stored, in lower case, so they never change. */
public enum AlarmKind {
    STALE,
    DELETIONS_PAUSED,
    POLLER_DEAD,
    CAMERA_SILENT,
    CAMERA_CLOCK_BACK,
    LINK_STUCK,
    SPOOL_FILLING,
    INPUT_LOST,
    FILTER_FAILING;

    public String key() {
        return name().toLowerCase(Locale.ROOT);
    }
}
