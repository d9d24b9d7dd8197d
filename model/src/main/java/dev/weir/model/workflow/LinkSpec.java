package dev.weir.model.workflow;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** A shared way to tiers. Without a rate it is unlimited. */
public record LinkSpec(String name, @Nullable Long bytesPerSecond) implements Serializable {}
