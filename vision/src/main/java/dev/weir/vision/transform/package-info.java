/** Archival transforms. */
@NullMarked
package dev.weir.vision.transform;

import org.jspecify.annotations.NullMarked;
