/** Keeps tiers within their capacity. */
@NullMarked
package dev.weir.model.capacity;

import org.jspecify.annotations.NullMarked;
