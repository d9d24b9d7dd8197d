/** The catalog's files: Parquet, and a local disk that does not forget them. */
@NullMarked
package dev.weir.catalog.file;

import org.jspecify.annotations.NullMarked;
