/** The Iceberg catalog that is Weir's only truth. */
@NullMarked
package dev.weir.catalog;

import org.jspecify.annotations.NullMarked;
