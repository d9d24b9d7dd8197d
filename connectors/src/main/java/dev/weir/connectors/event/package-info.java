/** Camera events: their format, and the images that they refer to. */
@NullMarked
package dev.weir.connectors.event;

import org.jspecify.annotations.NullMarked;
