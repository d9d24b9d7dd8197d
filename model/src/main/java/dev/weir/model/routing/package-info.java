/** Decides a granule's priority and tier from its collection's routes. */
@NullMarked
package dev.weir.model.routing;

import org.jspecify.annotations.NullMarked;
