/** The DataReader of satellite granules: which fetch starts when. */
@NullMarked
package dev.weir.operators.fetch;

import org.jspecify.annotations.NullMarked;
