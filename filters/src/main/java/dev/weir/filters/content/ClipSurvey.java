package dev.weir.filters.content;

/**
 * What playing a clip to its end has shown.
 *
 * @param frames all that decode
 * @param lastMillis the time of the last of them, from the clip's start
 */
public record ClipSurvey(int frames, long lastMillis, boolean undamaged) {}
