package dev.weir.model.workflow;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * Sends the granules that match a CEL condition to a tier.
 *
 * @param when the condition, or null to match every granule
 * @param priority 1 or more; a lower number moves first
 */
public record Route(@Nullable String when, int priority, String tier) implements Serializable {}
