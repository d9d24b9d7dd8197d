/** Object detectors on ONNX Runtime. */
@NullMarked
package dev.weir.vision.detect;

import org.jspecify.annotations.NullMarked;
