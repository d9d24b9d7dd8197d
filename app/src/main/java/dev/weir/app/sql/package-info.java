/** SQL over the catalog, with DuckDB. */
@NullMarked
package dev.weir.app.sql;

import org.jspecify.annotations.NullMarked;
