/** Runs a filter as a tiering's transform, and checks its replacements before the original may go. */
@NullMarked
package dev.weir.filters.transform;

import org.jspecify.annotations.NullMarked;
