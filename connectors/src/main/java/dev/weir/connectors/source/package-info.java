/** Opens and checks a source of notices, of whichever kind. */
@NullMarked
package dev.weir.connectors.source;

import org.jspecify.annotations.NullMarked;
