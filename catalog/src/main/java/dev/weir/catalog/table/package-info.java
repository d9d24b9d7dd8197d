/** The four tables: their schemas, and their rows as Iceberg records. */
@NullMarked
package dev.weir.catalog.table;

import org.jspecify.annotations.NullMarked;
