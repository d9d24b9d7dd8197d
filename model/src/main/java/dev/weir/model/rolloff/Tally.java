package dev.weir.model.rolloff;

import dev.weir.model.workflow.CollectionId;
import java.time.Instant;

/** A granule has joined the live ones of its collection, or has left them. */
public record Tally(CollectionId collection, Instant time, boolean joined) {}
