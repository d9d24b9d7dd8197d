/** Notices a wrong clock, and lets commits go on under it and after it. */
@NullMarked
package dev.weir.catalog.clock;

import org.jspecify.annotations.NullMarked;
