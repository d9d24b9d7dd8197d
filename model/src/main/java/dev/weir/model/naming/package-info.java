/** Identities, and safe spellings of users' text. */
@NullMarked
package dev.weir.model.naming;

import org.jspecify.annotations.NullMarked;
