/** The things that happen after a granule is cataloged. */
@NullMarked
package dev.weir.model.ledger;

import org.jspecify.annotations.NullMarked;
