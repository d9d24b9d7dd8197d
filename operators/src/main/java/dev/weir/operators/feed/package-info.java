/** Runs a feed as a Flink source. */
@NullMarked
package dev.weir.operators.feed;

import org.jspecify.annotations.NullMarked;
