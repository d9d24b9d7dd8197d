package dev.weir.connectors.kafka;

import dev.weir.model.workflow.KafkaSpec;
import java.io.IOException;
import java.util.Collection;
import org.apache.kafka.common.KafkaException;

/** What a look at a topic found. It reads no record and changes nothing. */
public record TopicCheck(int partitions, long records) {
    public static TopicCheck run(KafkaSpec spec) throws IOException {
        try (Topic topic = new BrokerTopic(spec, "")) {
            try {
                Collection<Topic.Range> ranges = topic.survey().partitions().values();
                topic.newConsumer().close();
                return new TopicCheck(
                        ranges.size(),
                        ranges.stream()
                                .mapToLong(range -> range.end() - range.begin())
                                .sum());
            } catch (KafkaException failure) {
                // Without its cause, which may quote a secret.
                throw new IOException(topic.describe(failure));
            }
        }
    }
}
