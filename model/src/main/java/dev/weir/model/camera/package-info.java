/** Frames, and the chunks that they are cut into. */
@NullMarked
package dev.weir.model.camera;

import org.jspecify.annotations.NullMarked;
