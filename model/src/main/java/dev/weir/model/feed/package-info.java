/** Sources as plain classes, which the job wraps for Flink. */
@NullMarked
package dev.weir.model.feed;

import org.jspecify.annotations.NullMarked;
