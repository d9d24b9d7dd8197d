/** Blob stores. */
@NullMarked
package dev.weir.connectors.store;

import org.jspecify.annotations.NullMarked;
