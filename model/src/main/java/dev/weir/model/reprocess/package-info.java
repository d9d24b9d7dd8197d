/** What the job needs from the catalog in order to run filters again on stored granules. */
@NullMarked
package dev.weir.model.reprocess;

import org.jspecify.annotations.NullMarked;
