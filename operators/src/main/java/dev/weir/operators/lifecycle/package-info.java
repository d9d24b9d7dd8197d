/** The lifecycle half, which acts only on rows that have been read back from the catalog. */
@NullMarked
package dev.weir.operators.lifecycle;

import org.jspecify.annotations.NullMarked;
