package dev.weir.filters.content;

import java.io.InputStream;
import java.time.Instant;
import org.apache.commons.io.function.IOSupplier;

/**
 * A still, a clip or a provider's file.
 *
 * @param time of a still, or of a clip's start
 */
public record SourceFile(String name, Instant time, IOSupplier<InputStream> bytes) {}
