package dev.weir.operators.rolloff;

import static java.util.Objects.requireNonNull;

import dev.weir.model.catalog.CatalogRow;
import dev.weir.model.feed.Reading;
import dev.weir.model.ledger.EventType;
import dev.weir.model.ledger.LedgerEvent;
import dev.weir.model.rolloff.Calls;
import dev.weir.model.rolloff.Desk;
import dev.weir.model.rolloff.Round;
import dev.weir.model.rolloff.Shelves;
import dev.weir.model.rolloff.Webhook;
import dev.weir.model.rolloff.WithdrawalSearches;
import dev.weir.model.workflow.CollectionId;
import dev.weir.model.workflow.CollectionSpec;
import dev.weir.model.workflow.RolloffSpec;
import dev.weir.model.workflow.Workflow;
import dev.weir.operators.Background;
import dev.weir.operators.Readings;
import dev.weir.operators.TimingState;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.function.SerializableSupplier;

/**
 * Runs each collection's {@link Desk}, and writes its steps to the ledger. The granules lie in keyed state; the desks
 * themselves are small, and stay on the heap between checkpoints. Run it with a parallelism of 1.
 */
public final class Operations extends AbstractStreamOperator<CatalogRow>
        implements OneInputStreamOperator<RolloffNews, CatalogRow> {
    private static final long serialVersionUID = 1L;

    private final Workflow workflow;
    private final Webhook webhook;
    private final Clock clock;
    private final boolean once;
    private final SerializableSupplier<ExecutorService> callerFactory;
    private transient ListState<Desk.Saved> saved;
    private transient Map<CollectionId, Desk> desks;

    /** A step counts only from the marker that follows it: then every hold that was committed before it has arrived. */
    private transient List<RolloffNews> early;

    private transient ListState<LedgerEvent> savedEarly;
    private transient TimingState timing;
    private transient WithdrawalSearches searches;
    private transient Shelves shelves;
    private transient ExecutorService background;
    private transient Calls calls;
    private transient AtomicLong tasksOpen;
    private transient AtomicLong waiting;
    private transient AtomicLong changes;
    private transient AtomicLong rolledOff;
    private transient AtomicReference<String> trouble;

    public Operations(Workflow workflow, Webhook webhook, Clock clock, boolean once) {
        this(workflow, webhook, clock, once, () -> Background.workers("Webhook"));
    }

    public Operations(
            Workflow workflow,
            Webhook webhook,
            Clock clock,
            boolean once,
            SerializableSupplier<ExecutorService> callerFactory) {
        this.callerFactory = callerFactory;
        this.workflow = workflow;
        this.webhook = webhook;
        this.clock = clock;
        this.once = once;
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        saved = context.getOperatorStateStore().getListState(new ListStateDescriptor<>("desks", Desk.Saved.class));
        savedEarly =
                context.getOperatorStateStore().getListState(new ListStateDescriptor<>("early", LedgerEvent.class));
        timing = new TimingState(context);
        early = new ArrayList<>();
        savedEarly.get().forEach(step -> early.add(new RolloffNews(null, null, step, Long.MIN_VALUE, null)));
        desks = new LinkedHashMap<>();
        for (Desk.Saved desk : saved.get()) {
            desks.put(desk.collection(), new Desk(desk, once));
        }
    }

    @Override
    public void open() {
        shelves = new KeyedShelves(getKeyedStateBackend());
        searches = new WithdrawalSearches(workflow, once);
        background = callerFactory.get();
        calls = new Calls(webhook, background);
        tasksOpen = Readings.number(getMetricGroup(), Reading.TASKS_OPEN);
        waiting = Readings.number(getMetricGroup(), Reading.OPERATIONS_WAITING);
        changes = Readings.number(getMetricGroup(), Reading.STANDINGS_CHANGED);
        rolledOff = Readings.number(getMetricGroup(), Reading.GRANULES_ROLLED_OFF);
        trouble = new AtomicReference<>("");
        getMetricGroup().gauge(Reading.TROUBLE.metricName(), (Gauge<String>) () -> requireNonNull(trouble.get()));
    }

    @Override
    public void processElement(StreamRecord<RolloffNews> element) {
        RolloffNews news = element.getValue();
        if (news.isOfTiming() && requireNonNull(news.step()).type() == EventType.DELETIONS_RESUMED) {
            // An operator resumes after making holds, which may still be on their way.
            early.add(news);
            return;
        }
        if (news.isOfTiming()) {
            timing.read(requireNonNull(news.step()));
            return;
        }
        if (news.search() != null) {
            searches.read(news.search());
            return;
        }
        Desk desk = deskOf(news);
        if (news.change() != null) {
            desk.change(news.change(), shelves, clock.instant());
            changes.incrementAndGet();
        } else if (news.tally() != null) {
            desk.count(news.tally(), timeOfTheBrake());
        } else {
            early.add(news);
        }
    }

    @Override
    public void processWatermark(Watermark mark) throws Exception {
        if (timing.isOutdated(mark.getTimestamp())) {
            return;
        }
        Predicate<RolloffNews> complete = news -> news.stepAfter() < mark.getTimestamp();
        early.stream().filter(complete).forEach(this::readStep);
        early.removeIf(complete);
        searches.reach(Instant.ofEpochMilli(mark.getTimestamp()));
        List<Round.Result> results = new ArrayList<>();
        desks.forEach((collection, desk) -> {
            setCurrentKey(collection.flat());
            RolloffSpec spec =
                    workflow.collection(collection).map(CollectionSpec::rolloff).orElse(RolloffSpec.NONE);
            results.add(desk.reconcile(new Round(
                    collection,
                    spec,
                    shelves,
                    calls,
                    clock.instant(),
                    timing.get(),
                    searches,
                    event -> output.collect(new StreamRecord<>(CatalogRow.of(event))))));
        });
        tasksOpen.set(results.stream().mapToLong(Round.Result::tasksOpen).sum());
        waiting.set(results.stream().mapToLong(Round.Result::waiting).sum());
        rolledOff.addAndGet(results.stream().mapToLong(Round.Result::rolledOff).sum());
        trouble.set(results.stream()
                .map(Round.Result::trouble)
                .filter(text -> !text.isEmpty())
                .collect(Collectors.joining("; ")));
        super.processWatermark(mark);
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        timing.save(0);
        savedEarly.update(
                early.stream().map(news -> requireNonNull(news.step())).toList());
        saved.update(
                desks.values().stream().map(desk -> desk.save(timeOfTheBrake())).toList());
    }

    @Override
    public void close() throws Exception {
        if (background != null) {
            background.shutdownNow();
        }
        super.close();
    }

    private void readStep(RolloffNews news) {
        LedgerEvent step = requireNonNull(news.step());
        if (news.isOfTiming()) {
            timing.read(step);
        } else {
            deskOf(news).read(step);
        }
    }

    /** The brake remembers a day, which a clock in doubt must not make it forget. */
    private Instant timeOfTheBrake() {
        return timing.get().lastTrusted().orElseGet(clock::instant);
    }

    private Desk deskOf(RolloffNews news) {
        return desks.computeIfAbsent(news.collection(), id -> new Desk(Desk.Saved.empty(id), once));
    }
}
