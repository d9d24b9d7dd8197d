/** What the DataReader of satellite granules needs from providers and the spool. */
@NullMarked
package dev.weir.model.fetch;

import org.jspecify.annotations.NullMarked;
