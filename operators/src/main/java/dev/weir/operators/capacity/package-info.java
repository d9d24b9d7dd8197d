/** The operator that demotes early from tiers that are nearly full. */
@NullMarked
package dev.weir.operators.capacity;

import org.jspecify.annotations.NullMarked;
