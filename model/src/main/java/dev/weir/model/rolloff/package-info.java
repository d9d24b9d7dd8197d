/** Roll-off: which granules are due, and the executions that delete them. */
@NullMarked
package dev.weir.model.rolloff;

import org.jspecify.annotations.NullMarked;
