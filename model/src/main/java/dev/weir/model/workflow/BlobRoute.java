package dev.weir.model.workflow;

import java.io.Serializable;

/** Sends one derived blob, such as {@code blur/worst.png}, to a tier of its own at a priority of its own. */
public record BlobRoute(String blob, int priority, String tier) implements Serializable {}
