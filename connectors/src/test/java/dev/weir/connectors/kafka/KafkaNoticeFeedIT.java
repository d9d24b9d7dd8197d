package dev.weir.connectors.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.weir.connectors.source.FedNotices;
import dev.weir.connectors.source.NoticeFeeds;
import dev.weir.model.reject.RejectCode;
import dev.weir.model.workflow.KafkaSpec;
import dev.weir.model.workflow.NoticeSource;
import dev.weir.testing.LocalServices;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The feed of notices on a real broker. */
class KafkaNoticeFeedIT extends FedNotices {
    private static final TopicPartition PARTITION = new TopicPartition("notices", 0);

    @Test
    void goesOnAfterARestartAndReportsWhatTheBrokerDeletedUnread(@TempDir Path folder) throws Exception {
        try (LocalServices services = new LocalServices(folder)) {
            services.run("start", "kafka");
            Map<String, Object> broker = Map.of("bootstrap.servers", services.kafka());
            NoticeSource source = rain(new KafkaSpec(services.kafka(), "notices", Map.of(), List.of()));
            try (Admin admin = Admin.create(broker);
                    var producer = new KafkaProducer<>(broker, new StringSerializer(), new StringSerializer())) {
                assertThatThrownBy(() -> NoticeFeeds.check(source)).hasMessageEndingWith("the topic does not exist");
                admin.createTopics(List.of(new NewTopic("notices", 1, (short) 1)))
                        .all()
                        .get();
                for (String value : Arrays.asList(cnm("a"), null)) {
                    producer.send(new ProducerRecord<>("notices", value)).get();
                }
                assertThat(NoticeFeeds.check(source)).isEqualTo("notices has 2 records in 1 partition");
                replaceFeed(NoticeFeeds.open(source, true, null, Clock.systemUTC()));
                until(this::isDone);
                assertThat(sources()).containsExactly("kafka://notices/0/0");

                for (String id : List.of("b", "c", "d")) {
                    producer.send(new ProducerRecord<>("notices", cnm(id))).get();
                }
                admin.deleteRecords(Map.of(PARTITION, RecordsToDelete.beforeOffset(4)))
                        .all()
                        .get();
                replaceFeed(NoticeFeeds.open(source, true, out.position, Clock.systemUTC()));
                until(this::isDone);
                assertThat(ids()).containsExactly("d");
                assertThat(rejects()).singleElement().satisfies(reject -> {
                    assertThat(reject.code()).isEqualTo(RejectCode.INPUT_VANISHED);
                    assertThat(reject.message()).startsWith("the broker deleted offsets 2 to 3");
                });
                until(() -> {
                    var published = admin.listConsumerGroupOffsets("weir-granules-rain-13")
                            .partitionsToOffsetAndMetadata()
                            .get()
                            .get(PARTITION);
                    return published != null && published.offset() == 5;
                });
                closeFeed();
            }
        }
    }

    private void until(Callable<Boolean> condition) {
        await().atMost(Duration.ofMinutes(1)).pollInSameThread().until(() -> {
            feed.poll(out);
            return condition.call();
        });
    }
}
