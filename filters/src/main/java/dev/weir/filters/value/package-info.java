/** Checks the values that filters give, and converts them to and from JSON. */
@NullMarked
package dev.weir.filters.value;

import org.jspecify.annotations.NullMarked;
