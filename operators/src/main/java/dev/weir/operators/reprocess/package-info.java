/** Carries out {@code weir reprocess} within the job, behind live work. */
@NullMarked
package dev.weir.operators.reprocess;

import org.jspecify.annotations.NullMarked;
