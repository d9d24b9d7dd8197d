/** Tells which camera took a frame and when, from its EXIF, its path or its modification time. */
@NullMarked
package dev.weir.connectors.capture;

import org.jspecify.annotations.NullMarked;
