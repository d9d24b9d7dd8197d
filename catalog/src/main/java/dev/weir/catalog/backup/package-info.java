/** Copies of the catalog in a backup or a tier, and the ways from those back to a catalog. */
@NullMarked
package dev.weir.catalog.backup;

import org.jspecify.annotations.NullMarked;
