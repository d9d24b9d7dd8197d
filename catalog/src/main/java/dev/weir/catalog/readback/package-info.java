/** Reading the catalog back into the job, in commit order. */
@NullMarked
package dev.weir.catalog.readback;

import org.jspecify.annotations.NullMarked;
