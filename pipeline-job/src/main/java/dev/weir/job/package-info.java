/** The Flink graph of a workflow. */
@NullMarked
package dev.weir.job;

import org.jspecify.annotations.NullMarked;
