/** Drawn footage for the demo. */
@NullMarked
package dev.weir.vision.demo;

import org.jspecify.annotations.NullMarked;
