/** Trying a workflow's parts without running it. */
@NullMarked
package dev.weir.app.check;

import org.jspecify.annotations.NullMarked;
