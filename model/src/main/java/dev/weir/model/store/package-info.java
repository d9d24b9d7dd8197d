/** What the pipeline needs from the spool and the tiers. */
@NullMarked
package dev.weir.model.store;

import org.jspecify.annotations.NullMarked;
