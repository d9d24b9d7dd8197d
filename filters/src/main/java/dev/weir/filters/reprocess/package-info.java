/** Runs filters again on one stored granule. */
@NullMarked
package dev.weir.filters.reprocess;

import org.jspecify.annotations.NullMarked;
