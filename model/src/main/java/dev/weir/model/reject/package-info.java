/** Input that Weir refuses, and why. */
@NullMarked
package dev.weir.model.reject;

import org.jspecify.annotations.NullMarked;
