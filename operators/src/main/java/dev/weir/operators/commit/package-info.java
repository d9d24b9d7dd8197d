/** Writing to the catalog, and keeping it in shape. */
@NullMarked
package dev.weir.operators.commit;

import org.jspecify.annotations.NullMarked;
