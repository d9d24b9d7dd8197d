/** Writes pictures as image files. */
@NullMarked
package dev.weir.vision.encode;

import org.jspecify.annotations.NullMarked;
