/** The filters that come with Weir. They reach a granule only through the filter API. */
@NullMarked
package dev.weir.filters.builtin;

import org.jspecify.annotations.NullMarked;
