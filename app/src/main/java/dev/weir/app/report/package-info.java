/** What the commands report, read from the catalog. */
@NullMarked
package dev.weir.app.report;

import org.jspecify.annotations.NullMarked;
