/** The edge producer: a watched folder to Kafka. */
@NullMarked
package dev.weir.connectors.send;

import org.jspecify.annotations.NullMarked;
