/** The CNM responses that providers are owed. */
@NullMarked
package dev.weir.model.response;

import org.jspecify.annotations.NullMarked;
