/** Checks JPEG and PNG files in Java, and decodes them with FFmpeg. */
@NullMarked
package dev.weir.vision.decode;

import org.jspecify.annotations.NullMarked;
