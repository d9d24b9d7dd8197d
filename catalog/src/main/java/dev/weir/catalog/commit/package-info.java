/** Writing to the catalog, by one run at a time. */
@NullMarked
package dev.weir.catalog.commit;

import org.jspecify.annotations.NullMarked;
