/** Decides from the catalog's rows which CNM responses are owed, and has them sent. */
@NullMarked
package dev.weir.operators.response;

import org.jspecify.annotations.NullMarked;
