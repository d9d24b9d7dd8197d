/** Carrying out orders: the queue of each link, its bandwidth, and the copies themselves. */
@NullMarked
package dev.weir.operators.transfer;

import org.jspecify.annotations.NullMarked;
