/** The commands: their options, and how they print. */
@NullMarked
package dev.weir.app.cli;

import org.jspecify.annotations.NullMarked;
