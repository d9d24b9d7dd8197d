/** A watched folder of camera stills or granule messages. */
@NullMarked
package dev.weir.connectors.folder;

import org.jspecify.annotations.NullMarked;
