/** Runs one filter on one granule, for live input, reprocessing and {@code weir filter try}. */
@NullMarked
package dev.weir.filters.run;

import org.jspecify.annotations.NullMarked;
