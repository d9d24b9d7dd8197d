package dev.weir.operators.response;

import static dev.weir.testing.Samples.NOON;
import static dev.weir.testing.Scenes.OCEAN;
import static dev.weir.testing.Scenes.RAIN;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.weir.model.catalog.CatalogRow;
import dev.weir.model.catalog.ReadBack;
import dev.weir.model.feed.Reading;
import dev.weir.model.granule.Blob;
import dev.weir.model.granule.BlobKind;
import dev.weir.model.granule.Granule;
import dev.weir.model.granule.GranuleKey;
import dev.weir.model.granule.RoutedGranule;
import dev.weir.model.granule.Routing;
import dev.weir.model.ledger.Copy;
import dev.weir.model.ledger.EventType;
import dev.weir.model.ledger.LedgerEvent;
import dev.weir.model.notice.Admitted;
import dev.weir.model.notice.Delivery;
import dev.weir.model.notice.Edition;
import dev.weir.model.notice.Notice;
import dev.weir.model.notice.SceneTimes;
import dev.weir.model.reject.Reject;
import dev.weir.model.reject.RejectCode;
import dev.weir.model.response.Response;
import dev.weir.model.response.ResponseTopic;
import dev.weir.model.workflow.CollectionId;
import dev.weir.model.workflow.GranuleSpec;
import dev.weir.model.workflow.KafkaSpec;
import dev.weir.model.workflow.RolloffSpec;
import dev.weir.model.workflow.Workflow;
import dev.weir.operators.GaugedHarness;
import dev.weir.operators.QueuedWorkers;
import dev.weir.testing.ManualClock;
import dev.weir.testing.Samples;
import dev.weir.testing.Scenes;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.flink.api.common.functions.util.ListCollector;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ResponderTest {
    private static final KafkaSpec TOPIC = new KafkaSpec("broker.invalid:1", "answers", Map.of(), List.of());
    private static final Workflow WORKFLOW = Scenes.workflow(
            Scenes.collection(
                    RAIN,
                    new GranuleSpec(
                            GranuleSpec.DuplicateHandling.REPLACE,
                            false,
                            null,
                            null,
                            List.of(),
                            null,
                            TOPIC,
                            List.of()),
                    RolloffSpec.NONE),
            Scenes.collection(OCEAN, Scenes.spec(false), RolloffSpec.NONE));
    private static final GranuleKey REVISION = new GranuleKey(RAIN.name(), RAIN.version(), "g1", 1);
    private static final Notice FIRST = notice(RAIN, "first", 1);

    private final QueuedWorkers workers = new QueuedWorkers();
    private final ManualClock clock = new ManualClock(NOON);
    private final List<String> sent = new ArrayList<>();
    private GaugedHarness<ResponseNews, CatalogRow> harness;
    private boolean brokerDown;
    private long marker;

    @BeforeEach
    void open() throws Exception {
        start(null);
    }

    @AfterEach
    void close() throws Exception {
        harness.close();
    }

    @Test
    void successWaitsForEveryBlobAndForAMarker() throws Exception {
        round(notified(FIRST), row(FIRST, "a", "b"), stored("a"), stored("a"));
        deliver(stored("b"));
        assertThat(workers.work).isEmpty();
        assertThat(sent).isEmpty();

        round();
        assertThat(sent).containsExactly("first#1 SUCCESS");
        assertThat(harness.extractOutputValues()).extracting("event.type").containsExactly(EventType.RESPONDED);
    }

    @Test
    void aReferenceSucceedsOnceCataloged() throws Exception {
        round(notified(FIRST));
        assertThat(sent).isEmpty();

        round(row(FIRST));
        assertThat(sent).containsExactly("first#1 SUCCESS");
    }

    @Test
    void anAbsorbedNoticeWaitsForTheRevisionThatItNames() throws Exception {
        round(notified(FIRST), row(FIRST, "a"), absorbed("second"));
        assertThat(sent).isEmpty();

        round(stored("a"));
        round(row(FIRST, "a"));
        round(absorbed("third"));
        assertThat(sent).containsExactly("first#1 SUCCESS", "second#1 SUCCESS", "third#1 SUCCESS");
    }

    @Test
    void aRevisionFromBeforeResponsesWereTurnedOnIsNotWaitedFor() throws Exception {
        round(row(FIRST, "a"), absorbed("second"));

        assertThat(sent).containsExactly("second#1 SUCCESS");
    }

    @Test
    void aRevisionThatIsReplacedBeforeItIsStoredIsAnswered() throws Exception {
        round(
                notified(FIRST),
                row(FIRST, "a"),
                ReadBack.of(LedgerEvent.ofGranule(EventType.REPLACED, null, REVISION, "weir", NOON, null)));

        assertThat(sent).containsExactly("first#1 SUCCESS");
    }

    @Test
    void rowsInAnyOrderGiveEachResponseOnceAndARebuildGivesNone() throws Exception {
        Notice redriven = notice(RAIN, "first", 2);
        Reject unread = Reject.ofMessage(
                RAIN, null, notice(RAIN, "broken", 1).delivery(), RejectCode.MALFORMED_EVENT, "why", NOON);
        Random random = new Random(4);
        for (int run = 0; run < 10; run++) {
            List<ReadBack> rows = Lists.newArrayList(
                    notified(FIRST),
                    rejected(FIRST),
                    notified(redriven),
                    row(redriven, "a"),
                    stored("a"),
                    ReadBack.of(unread));
            rows.addAll(List.copyOf(rows));
            Collections.shuffle(rows, random);
            restart(null);
            round(rows.toArray(ReadBack[]::new));
            assertThat(sent)
                    .hasSize(3)
                    .contains("broken#1 MALFORMED_EVENT")
                    .containsSubsequence("first#1 FILE_NOT_FOUND", "first#2 SUCCESS");

            harness.extractOutputValues().forEach(row -> rows.add(ReadBack.of(row.event())));
            Collections.shuffle(rows, random);
            restart(null);
            round(rows.toArray(ReadBack[]::new));
            round(rejected(FIRST), notified(redriven));
            assertThat(sent).isEmpty();
            assertThat(harness.reading(Reading.TASKS_OPEN)).isEqualTo(0L);
        }
    }

    @Test
    void aDeadBrokerOnlyDelaysEvenAcrossARestore() throws Exception {
        brokerDown = true;
        round(rejected(FIRST));
        assertThat(harness.reading(Reading.TROUBLE)).isEqualTo("responses to answers: no answer");
        assertThat(harness.reading(Reading.TASKS_OPEN)).isEqualTo(1L);
        assertThat(harness.extractOutputValues()).isEmpty();
        assertThat(workers.work).isEmpty();

        restart(harness.snapshot(1, 0));
        round();
        brokerDown = false;
        clock.advance(Duration.ofSeconds(1));
        round();
        assertThat(sent).containsExactly("first#1 FILE_NOT_FOUND");
        assertThat(harness.reading(Reading.TROUBLE)).isEqualTo("");
        assertThat(harness.reading(Reading.TASKS_OPEN)).isEqualTo(0L);
    }

    @Test
    void otherRowsCostNoState() throws Exception {
        Notice other = notice(OCEAN, "first", 1);
        Notice unanswered = Scenes.notice(RAIN, "g1", "content", NOON, SceneTimes.UNKNOWN);

        round(notified(other), row(other, "a"), rejected(other), rejected(unanswered), ReadBack.token("token"));

        assertThat(harness.numKeyedStateEntries()).isZero();
    }

    private static Notice notice(CollectionId collection, String input, int attempt) {
        Delivery delivery = new Delivery(input, "/notices/" + input, attempt, "{}", NOON, true);
        return new Notice(
                collection, "g1", delivery, new Edition("content", null, null, null), SceneTimes.UNKNOWN, List.of());
    }

    private static ReadBack notified(Notice notice) {
        return ReadBack.of(LedgerEvent.ofNotice(EventType.NOTIFIED, notice, null, NOON, null));
    }

    private static ReadBack absorbed(String input) {
        return ReadBack.of(
                LedgerEvent.ofNotice(EventType.NOTICE_ABSORBED, notice(RAIN, input, 1), REVISION, NOON, null));
    }

    private static ReadBack rejected(Notice notice) {
        return ReadBack.of(notice.rejected(RejectCode.FILE_NOT_FOUND, "gone", NOON));
    }

    private static ReadBack row(Notice notice, String... blobs) {
        List<Blob> primary = Stream.of(blobs)
                .map(name -> new Blob(name, BlobKind.PRIMARY, 1, "sum"))
                .toList();
        Granule granule =
                new Admitted(notice, 1, NOON, null, false).spooled("local", SceneTimes.UNKNOWN, primary, "key", NOON);
        return ReadBack.of(new RoutedGranule(granule, new Routing(1, "hot", "route 1")));
    }

    private static ReadBack stored(String blob) {
        return ReadBack.of(Samples.event(EventType.STORED, REVISION, new Copy(blob, "hot", "order", blob), NOON));
    }

    private void deliver(ReadBack... rows) throws Exception {
        List<ResponseNews> picked = new ArrayList<>();
        Stream.of(rows).forEach(row -> ResponseNews.from(WORKFLOW, row, new ListCollector<>(picked)));
        for (ResponseNews news : picked) {
            harness.processElement(news, 0);
        }
    }

    private void round(ReadBack... rows) throws Exception {
        deliver(rows);
        harness.processWatermark(++marker);
        while (!workers.work.isEmpty()) {
            workers.work.remove().run();
        }
        harness.processWatermark(++marker);
    }

    private void restart(OperatorSubtaskState state) throws Exception {
        harness.close();
        sent.clear();
        start(state);
    }

    private void start(OperatorSubtaskState state) throws Exception {
        harness = new GaugedHarness<>(
                new Responder(WORKFLOW, spec -> new Broker(), clock, () -> workers), ResponseNews::key, state);
    }

    private final class Broker implements ResponseTopic {
        @Override
        public void send(List<Response> responses, Instant now) throws IOException {
            if (brokerDown) {
                throw new IOException("no answer");
            }
            for (Response response : responses) {
                sent.add(response.delivery().inputId() + "#"
                        + response.delivery().attempt() + " "
                        + (response.code() == null ? "SUCCESS" : response.code()));
            }
        }

        @Override
        public void close() {}
    }
}
