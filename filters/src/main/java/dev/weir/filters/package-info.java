/** Runs filters. Start reading at {@code run.FilterRunner}. */
@NullMarked
package dev.weir.filters;

import org.jspecify.annotations.NullMarked;
