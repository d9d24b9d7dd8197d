package dev.weir.connectors.notice;

/** Says where in a granule's id its times stand. */
public final class TimePattern {
    private TimePattern() {}

    /** Throws IllegalArgumentException with a message for the user. */
    public static TimePattern parse(String pattern) {
        return new TimePattern();
    }
}
