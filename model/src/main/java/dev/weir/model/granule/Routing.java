package dev.weir.model.granule;

/**
 * Where a granule goes first, and why.
 *
 * @param reason the route that matched, in words, such as {@code route 1: human_percent >= 5}
 */
public record Routing(int priority, String tier, String reason) {}
