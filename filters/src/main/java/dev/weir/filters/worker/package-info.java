/** Runs a user's filter in a process of its own, and speaks the protocol of docs/reference/filter-protocol.md with it. */
@NullMarked
package dev.weir.filters.worker;

import org.jspecify.annotations.NullMarked;
