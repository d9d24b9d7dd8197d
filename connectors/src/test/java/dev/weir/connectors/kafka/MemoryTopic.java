package dev.weir.connectors.kafka;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.MockConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;

/** The topic {@code frames}, of three partitions, in memory. */
final class MemoryTopic implements Topic {
    private final List<List<byte[]>> logs = List.of(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    boolean down;
    List<Integer> leaderless = List.of();

    void add(int partition, byte[] value) {
        logs.get(partition).add(value);
    }

    @Override
    public Survey survey() {
        if (down) {
            throw new TimeoutException("down");
        }
        Map<Integer, Range> ranges = new TreeMap<>();
        logs.forEach(log -> ranges.put(ranges.size(), new Range(0, log.size())));
        ranges.keySet().removeAll(leaderless);
        return new Survey("id", ranges, leaderless);
    }

    @Override
    public Consumer<byte[], byte[]> newConsumer() {
        return new MockConsumer<>("none") {
            @Override
            public synchronized ConsumerRecords<byte[], byte[]> poll(Duration timeout) {
                for (TopicPartition key : com.google.common.collect.Sets.difference(assignment(), paused())) {
                    List<byte[]> log = logs.get(key.partition());
                    int from = (int) position(key);
                    for (int offset = from; offset < Math.min(log.size(), from + 50); offset++) {
                        addRecord(new ConsumerRecord<>("frames", key.partition(), offset, null, log.get(offset)));
                    }
                }
                return super.poll(timeout);
            }
        };
    }

    @Override
    public void publish(Map<Integer, Long> offsets) {}

    @Override
    public String describe(KafkaException failure) {
        return failure.getMessage();
    }

    @Override
    public void close() {}
}
