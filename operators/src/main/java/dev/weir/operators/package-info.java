/** The Flink functions of the job, and what they share. */
@NullMarked
package dev.weir.operators;

import org.jspecify.annotations.NullMarked;
