/** What a filter is written against. Start reading at {@link dev.weir.filter.Filter}. */
@NullMarked
package dev.weir.filter;

import org.jspecify.annotations.NullMarked;
