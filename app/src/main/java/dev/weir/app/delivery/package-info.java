/** Gives the files of populated granules back, in a folder of the user's. */
@NullMarked
package dev.weir.app.delivery;

import org.jspecify.annotations.NullMarked;
