/** A Kafka topic as a source of frames. */
@NullMarked
package dev.weir.connectors.kafka;

import org.jspecify.annotations.NullMarked;
