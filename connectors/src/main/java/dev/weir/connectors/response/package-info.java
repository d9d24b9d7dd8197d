/** Writes CNM responses to Kafka. */
@NullMarked
package dev.weir.connectors.response;

import org.jspecify.annotations.NullMarked;
