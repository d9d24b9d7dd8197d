package dev.weir.operators.rolloff;

import static dev.weir.testing.Samples.NOON;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.util.concurrent.MoreExecutors;
import dev.weir.model.catalog.CatalogRow;
import dev.weir.model.catalog.ReadBack;
import dev.weir.model.granule.Blob;
import dev.weir.model.granule.BlobKind;
import dev.weir.model.granule.Granule;
import dev.weir.model.granule.GranuleKey;
import dev.weir.model.granule.RoutedGranule;
import dev.weir.model.granule.Routing;
import dev.weir.model.ledger.EventType;
import dev.weir.model.ledger.LedgerEvent;
import dev.weir.model.lifecycle.Effect;
import dev.weir.model.lifecycle.Order;
import dev.weir.model.lifecycle.Tracker;
import dev.weir.model.notice.Admitted;
import dev.weir.model.notice.FetchChange;
import dev.weir.model.notice.Notice;
import dev.weir.model.notice.NoticeEvent;
import dev.weir.model.reject.Reject;
import dev.weir.model.rolloff.StandingChange;
import dev.weir.model.workflow.CollectionSpec;
import dev.weir.model.workflow.Workflow;
import dev.weir.operators.ingest.GranuleAdmission;
import dev.weir.operators.ingest.LineageNews;
import dev.weir.operators.lifecycle.GranuleNews;
import dev.weir.operators.lifecycle.Lifecycle;
import dev.weir.operators.transfer.OrderChange;
import dev.weir.testing.ManualClock;
import dev.weir.testing.Samples;
import dev.weir.testing.Scenes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.apache.flink.api.common.functions.FlatMapFunction;
import org.apache.flink.api.common.functions.util.ListCollector;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.streaming.api.operators.KeyedProcessOperator;
import org.apache.flink.streaming.api.operators.co.KeyedCoProcessOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.util.AbstractStreamOperatorTestHarness;
import org.apache.flink.streaming.util.KeyedOneInputStreamOperatorTestHarness;
import org.apache.flink.streaming.util.KeyedTwoInputStreamOperatorTestHarness;

/**
 * The real operators of Admission and roll-off, around a catalog in memory, with time moved by hand. It carries out
 * orders itself, and checks each deletion against the ledger.
 */
final class Archive implements AutoCloseable {
    /** The state of all operators, and how much of the catalog they had read. */
    record Checkpoint(
            List<OperatorSubtaskState> states, int granules, int others, String policyId, Set<Order> orders) {}

    final ManualClock clock = new ManualClock(NOON);
    final List<RoutedGranule> granules = new ArrayList<>();
    final List<ReadBack> others = new ArrayList<>();
    final Set<String> objects = new TreeSet<>();
    final RecordingWebhook webhook = new RecordingWebhook();

    /** The orders that get anywhere. */
    Predicate<Order> working = order -> true;

    KeyedTwoInputStreamOperatorTestHarness<String, NoticeEvent, LineageNews, Granule> admission;
    KeyedOneInputStreamOperatorTestHarness<String, GranuleNews, OrderChange> lifecycle;
    KeyedOneInputStreamOperatorTestHarness<String, StandingChange, RolloffNews> cross;
    KeyedOneInputStreamOperatorTestHarness<String, RolloffNews, CatalogRow> operations;

    private final Set<Order> orders = new LinkedHashSet<>();
    private Workflow workflow;
    private int granulesRead;
    private int othersRead;
    private long marker;

    Archive(CollectionSpec... collections) throws Exception {
        start(Scenes.workflow(collections), null);
    }

    Checkpoint checkpoint() throws Exception {
        List<OperatorSubtaskState> states = List.of(
                admission.snapshot(1, 0), lifecycle.snapshot(1, 0), cross.snapshot(1, 0), operations.snapshot(1, 0));
        return new Checkpoint(states, granulesRead, othersRead, new Tracker(workflow).policyId(), Set.copyOf(orders));
    }

    /** From a checkpoint, or with none; with other collections, or else the same. */
    void restart(Checkpoint from, CollectionSpec... collections) throws Exception {
        close();
        start(collections.length == 0 ? workflow : Scenes.workflow(collections), from);
    }

    void deliver(Notice... notices) throws Exception {
        for (Notice notice : notices) {
            admission.processElement1(NoticeEvent.of(notice), 0);
        }
        flow();
    }

    void commit(LedgerEvent event) {
        others.add(ReadBack.of(event));
    }

    /** Lets time pass, and the job do all that it has to. */
    void after(Duration time) throws Exception {
        clock.advance(time);
        settle();
    }

    /** The clock moves three seconds, which is past the lull before an execution. */
    void settle() throws Exception {
        untilQuiet();
        clock.advance(Duration.ofSeconds(3));
        untilQuiet();
    }

    /** One round of the read-back, and all that comes of it. */
    void round() throws Exception {
        List<ReadBack> rows =
                new ArrayList<>(Lists.transform(granules.subList(granulesRead, granules.size()), ReadBack::of));
        rows.addAll(others.subList(othersRead, others.size()));
        granulesRead = granules.size();
        othersRead = others.size();
        for (ReadBack row : rows) {
            for (LineageNews news : pick(LineageNews::from, row)) {
                admission.processElement2(news, 0);
            }
            for (GranuleNews news : pick(GranuleNews::from, row)) {
                lifecycle.processElement(news, 0);
            }
            for (RolloffNews news : pick(RolloffNews::from, row)) {
                operations.processElement(news, 0);
            }
        }
        marker = Math.max(marker + 1, clock.millis());
        admission.processBothWatermarks(new Watermark(marker));
        lifecycle.processWatermark(marker);
        flow();
        cross.processWatermark(marker);
        flow();
        operations.processWatermark(marker);
        flow();
        List.copyOf(orders).stream().filter(working).forEach(this::carryOut);
    }

    List<LedgerEvent> events(EventType type) {
        return others.stream()
                .map(ReadBack::event)
                .filter(event -> event != null && event.type() == type)
                .toList();
    }

    List<String> idsOf(EventType type) {
        return events(type).stream()
                .map(event -> event.granule().granuleId())
                .sorted()
                .toList();
    }

    List<Reject> rejects() {
        return others.stream().map(ReadBack::reject).filter(Objects::nonNull).toList();
    }

    /** Records a user's word on the execution that last began to wait. */
    void tell(EventType type) {
        LedgerEvent waiting = Iterables.getLast(events(EventType.ROLLOFF_WAITING));
        commit(LedgerEvent.ofOperation(
                type, waiting.operationId(), waiting.collection(), "operator", clock.instant(), null));
    }

    void tell(EventType type, String holdId, String granuleId) {
        GranuleKey key = granules.stream()
                .map(row -> row.granule().key())
                .filter(each -> each.granuleId().equals(granuleId))
                .findFirst()
                .orElseThrow();
        commit(LedgerEvent.ofGranule(type, holdId, key, "operator", clock.instant(), null));
    }

    @Override
    public void close() throws Exception {
        for (AutoCloseable harness : List.of(admission, lifecycle, cross, operations)) {
            harness.close();
        }
    }

    private void untilQuiet() throws Exception {
        for (int rounds = 0, quiet = 0; quiet < 2; rounds++) {
            assertThat(rounds).as("rounds until the job is quiet").isLessThan(100);
            int rows = granules.size() + others.size();
            round();
            quiet = rows == granules.size() + others.size() ? quiet + 1 : 0;
        }
    }

    private void start(Workflow current, Checkpoint from) throws Exception {
        workflow = current;
        admission = new KeyedTwoInputStreamOperatorTestHarness<>(
                new KeyedCoProcessOperator<>(new GranuleAdmission(current, clock)),
                LineageNews::keyOf,
                LineageNews::key,
                Types.STRING);
        lifecycle = new KeyedOneInputStreamOperatorTestHarness<>(
                new KeyedProcessOperator<>(new Lifecycle(current, clock)), GranuleNews::key, Types.STRING);
        cross = new KeyedOneInputStreamOperatorTestHarness<>(
                new KeyedProcessOperator<>(new CrossCollection(current)), CrossCollection::keyOf, Types.STRING);
        operations = new KeyedOneInputStreamOperatorTestHarness<>(
                new Operations(current, webhook, clock, false, MoreExecutors::newDirectExecutorService),
                RolloffNews::key,
                Types.STRING);
        admission.setup(serializerOf(Granule.class));
        lifecycle.setup(serializerOf(OrderChange.class));
        cross.setup(serializerOf(RolloffNews.class));
        operations.setup(serializerOf(CatalogRow.class));
        List<AbstractStreamOperatorTestHarness<?>> all = List.of(admission, lifecycle, cross, operations);
        for (int i = 0; i < all.size(); i++) {
            if (from != null) {
                all.get(i).initializeState(from.states().get(i));
            }
            all.get(i).open();
        }
        orders.clear();
        orders.addAll(from == null ? Set.of() : from.orders());
        granulesRead = from == null || !from.policyId().equals(new Tracker(current).policyId()) ? 0 : from.granules();
        othersRead = from == null ? 0 : from.others();
    }

    private void flow() throws Exception {
        drain(admission.getOutput(), Granule.class).forEach(this::catalog);
        for (FetchChange fetch : drain(admission.getSideOutput(GranuleAdmission.FETCHES), FetchChange.class)) {
            Admitted admitted = fetch.admitted();
            if (admitted != null) {
                List<Blob> blobs = List.of(new Blob("data.nc", BlobKind.PRIMARY, 3, ""));
                catalog(admitted.spooled("local", admitted.notice().times(), blobs, "key", clock.instant()));
            }
        }
        for (OrderChange change : drain(lifecycle.getOutput(), OrderChange.class)) {
            orders.removeIf(order -> order.id().equals(change.orderId()));
            Optional.ofNullable(change.order()).ifPresent(orders::add);
        }
        for (StandingChange change : drain(lifecycle.getSideOutput(Lifecycle.STANDINGS), StandingChange.class)) {
            cross.processElement(change, 0);
        }
        for (RolloffNews news : Iterables.concat(
                drain(cross.getOutput(), RolloffNews.class),
                drain(lifecycle.getSideOutput(Lifecycle.TALLIES), RolloffNews.class))) {
            operations.processElement(news, 0);
        }
        for (Queue<?> rows : Arrays.asList(
                admission.getSideOutput(GranuleAdmission.ROWS),
                lifecycle.getSideOutput(Lifecycle.EVENTS),
                operations.getOutput())) {
            drain(rows, CatalogRow.class)
                    .forEach(row -> others.add(new ReadBack(null, null, row.event(), row.reject())));
        }
    }

    private void catalog(Granule granule) {
        granules.add(new RoutedGranule(granule, new Routing(1, "hot", "route 1")));
    }

    private void carryOut(Order order) {
        GranuleKey key = order.granule();
        EventType done =
                switch (order.effect()) {
                    case STORE -> EventType.STORED;
                    case FREE_SPOOL -> EventType.SPOOL_FREED;
                    case DELETE -> EventType.COPY_DELETED;
                };
        String object = key.granuleId() + " r" + key.revision();
        if (order.effect() == Effect.STORE) {
            objects.add(object);
        } else if (order.effect() == Effect.DELETE) {
            assertThat(Iterables.concat(events(EventType.ROLLED_OFF), events(EventType.REPLACED)))
                    .as("the order to delete " + object)
                    .anyMatch(event -> event.granule().flatId().equals(key.flatId())
                            && event.granule().revision() >= key.revision());
            objects.remove(object);
        }
        commit(Samples.event(done, key, order.copy(), clock.instant()));
    }

    private static <T> List<T> pick(FlatMapFunction<ReadBack, T> kind, ReadBack row) throws Exception {
        List<T> picked = new ArrayList<>();
        kind.flatMap(row, new ListCollector<>(picked));
        return picked;
    }

    private static <T> List<T> drain(Queue<?> output, Class<T> type) {
        List<T> values = new ArrayList<>();
        for (Object element; output != null && (element = output.poll()) != null; ) {
            if (element instanceof StreamRecord<?> record) {
                values.add(type.cast(record.getValue()));
            }
        }
        return values;
    }

    private static <T> org.apache.flink.api.common.typeutils.TypeSerializer<T> serializerOf(Class<T> type) {
        var settings = new org.apache.flink.api.common.serialization.SerializerConfigImpl();
        settings.setGenericTypes(false);
        return TypeInformation.of(type).createSerializer(settings);
    }
}
