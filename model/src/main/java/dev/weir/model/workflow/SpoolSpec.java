package dev.weir.model.workflow;

import java.io.Serializable;
import java.net.URI;
import org.jspecify.annotations.Nullable;

/** Where blobs wait for their first tier. Without a capacity, only the disk's free space limits it. */
public record SpoolSpec(URI uri, @Nullable Long capacityBytes) implements Serializable {}
