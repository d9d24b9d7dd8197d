/** Calls operators' webhooks. */
@NullMarked
package dev.weir.connectors.webhook;

import org.jspecify.annotations.NullMarked;
