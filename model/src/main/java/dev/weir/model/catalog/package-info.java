/** What the pipeline needs from the catalog. */
@NullMarked
package dev.weir.model.catalog;

import org.jspecify.annotations.NullMarked;
