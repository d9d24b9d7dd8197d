/** Measurements, each beside its peer in the same run. */
@NullMarked
package dev.weir.benchmarks;

import org.jspecify.annotations.NullMarked;
