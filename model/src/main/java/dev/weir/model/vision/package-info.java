/** What the pipeline needs from image decoders and object detectors. */
@NullMarked
package dev.weir.model.vision;

import org.jspecify.annotations.NullMarked;
