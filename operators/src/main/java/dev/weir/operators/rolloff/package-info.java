/** The operators that match granules across collections and run the executions of roll-offs. */
@NullMarked
package dev.weir.operators.rolloff;

import org.jspecify.annotations.NullMarked;
