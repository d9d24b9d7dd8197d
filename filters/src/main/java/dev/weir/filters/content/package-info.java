/** Gives filters a granule's files and frames, and decodes each frame only when it is asked for. */
@NullMarked
package dev.weir.filters.content;

import org.jspecify.annotations.NullMarked;
