/** A workflow with every default filled in and every path resolved. */
@NullMarked
package dev.weir.model.workflow;

import org.jspecify.annotations.NullMarked;
