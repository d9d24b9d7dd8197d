/** {@code weir filter try}. */
@NullMarked
package dev.weir.services.trial;

import org.jspecify.annotations.NullMarked;
