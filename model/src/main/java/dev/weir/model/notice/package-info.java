/** Notices: what providers say of satellite granules, and which of them become revisions. */
@NullMarked
package dev.weir.model.notice;

import org.jspecify.annotations.NullMarked;
