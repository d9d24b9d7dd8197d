/** A Kafka topic as a source of frames or notices. */
@NullMarked
package dev.weir.connectors.kafka;

import org.jspecify.annotations.NullMarked;
