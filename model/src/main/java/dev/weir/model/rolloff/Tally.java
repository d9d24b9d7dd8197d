package dev.weir.model.rolloff;

import dev.weir.model.workflow.CollectionId;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A granule has joined the live ones of its collection or, by the named execution, has left them. */
public record Tally(
        CollectionId collection, Instant time, @Nullable String leftBy) {}
