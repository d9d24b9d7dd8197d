/** The build step that fetches the default model and converts it to ONNX. */
@NullMarked
package dev.weir.modelbuild;

import org.jspecify.annotations.NullMarked;
