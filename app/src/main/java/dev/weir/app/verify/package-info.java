/** Holding the catalog against the stores, and repairing them. */
@NullMarked
package dev.weir.app.verify;

import org.jspecify.annotations.NullMarked;
