/** Sizes, rates and durations as people write and read them. */
@NullMarked
package dev.weir.model.units;

import org.jspecify.annotations.NullMarked;
