/** NASA's Common Metadata Repository as a source of notices. */
@NullMarked
package dev.weir.connectors.cmr;

import org.jspecify.annotations.NullMarked;
