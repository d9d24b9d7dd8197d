/** What rules may make of a clock that has been wrong, and when they must wait. */
@NullMarked
package dev.weir.model.time;

import org.jspecify.annotations.NullMarked;
