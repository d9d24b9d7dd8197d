/** The watched folder of camera stills. */
@NullMarked
package dev.weir.connectors.folder;

import org.jspecify.annotations.NullMarked;
