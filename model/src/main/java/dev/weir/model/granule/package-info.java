/** Granules and their blobs, as the catalog holds them. */
@NullMarked
package dev.weir.model.granule;

import org.jspecify.annotations.NullMarked;
