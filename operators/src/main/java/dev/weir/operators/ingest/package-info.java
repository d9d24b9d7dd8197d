/** The ingest half: from camera events to rows for the catalog. */
@NullMarked
package dev.weir.operators.ingest;

import org.jspecify.annotations.NullMarked;
