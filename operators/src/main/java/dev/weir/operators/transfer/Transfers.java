package dev.weir.operators.transfer;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.weir.model.catalog.CatalogRow;
import dev.weir.model.feed.Reading;
import dev.weir.model.ledger.EventType;
import dev.weir.model.ledger.LedgerEvent;
import dev.weir.model.lifecycle.Order;
import dev.weir.model.store.BlobStore;
import dev.weir.model.store.Stores;
import dev.weir.model.workflow.LinkSpec;
import dev.weir.model.workflow.TierSpec;
import dev.weir.model.workflow.Workflow;
import dev.weir.operators.Background;
import dev.weir.operators.Markers;
import dev.weir.operators.Readings;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.function.RunnableWithException;
import org.apache.flink.util.function.SerializableSupplier;

/**
 * Carries out orders, keyed by link, and reports each outcome to the ledger. All I/O happens on worker threads, so a
 * slow or dead tier never holds up a checkpoint. Nothing starts before the read-back has caught up.
 */
public final class Transfers extends AbstractStreamOperator<CatalogRow>
        implements OneInputStreamOperator<OrderChange, CatalogRow> {
    private static final long serialVersionUID = 1L;

    private final Workflow workflow;
    private final Stores stores;
    private final SerializableSupplier<ExecutorService> workerFactory;

    private transient LinkQueue queue;
    private transient Map<String, Link> links;
    private transient BlobStore spool;
    private transient Map<String, BlobStore> tiers;
    private transient ExecutorService workers;
    private transient boolean caughtUp;
    private transient AtomicLong ordersOpen;
    private transient AtomicLong bytesMoved;
    private transient AtomicLong bytesStored;
    private transient AtomicLong blobsStored;
    private transient AtomicReference<String> trouble;

    public Transfers(Workflow workflow, Stores stores) {
        this(workflow, stores, () -> Background.workers("Transfer"));
    }

    Transfers(Workflow workflow, Stores stores, SerializableSupplier<ExecutorService> workerFactory) {
        this.workflow = workflow;
        this.stores = stores;
        this.workerFactory = workerFactory;
    }

    @Override
    public void open() {
        queue = new LinkQueue(getRuntimeContext());
        spool = stores.spool();
        tiers = new HashMap<>();
        links = new HashMap<>();
        workers = workerFactory.get();
        for (LinkSpec link : workflow.links()) {
            if (isKeyedHere(link.name())) {
                List<String> behind = workflow.tiers().stream()
                        .filter(tier -> tier.link().equals(link.name()))
                        .map(TierSpec::name)
                        .toList();
                behind.forEach(tier -> tiers.put(tier, stores.tier(tier)));
                links.put(link.name(), new Link(link, behind, queue, new TaskHost()));
            }
        }
        ordersOpen = Readings.number(getMetricGroup(), Reading.ORDERS_OPEN);
        bytesMoved = Readings.number(getMetricGroup(), Reading.BYTES_MOVED);
        bytesStored = Readings.number(getMetricGroup(), Reading.BYTES_STORED);
        blobsStored = Readings.number(getMetricGroup(), Reading.BLOBS_STORED);
        trouble = new AtomicReference<>("");
        getMetricGroup().gauge(Reading.TROUBLE.metricName(), (Gauge<String>) this::trouble);
    }

    /** Orders only queue here: those of one commit are weighed together, at its marker. */
    @Override
    public void processElement(StreamRecord<OrderChange> element) throws Exception {
        OrderChange change = element.getValue();
        if (change.order() != null) {
            queue.add(change.order());
            return;
        }
        queue.withdraw(change.orderId());
        Link link = links.get(change.link());
        if (link != null) {
            link.withdrawn(change.orderId());
        }
    }

    @Override
    public void processWatermark(Watermark mark) throws Exception {
        if (Markers.caughtUp(mark.getTimestamp())) {
            long open = 0;
            for (Link link : links.values()) {
                setCurrentKey(link.name);
                if (!caughtUp) {
                    queue.putBackAll();
                }
                link.pump();
                open += queue.size();
            }
            caughtUp = true;
            ordersOpen.set(open);
            trouble.set(links.values().stream()
                    .flatMap(link -> link.trouble().stream())
                    .collect(Collectors.joining("; ")));
        }
        super.processWatermark(mark);
    }

    @Override
    public void close() throws Exception {
        if (workers != null) {
            workers.shutdownNow();
            for (BlobStore store : Iterables.concat(tiers.values(), List.of(spool))) {
                store.close();
            }
        }
        super.close();
    }

    /** What kept orders from moving at the last marker; empty if nothing did. */
    String trouble() {
        return requireNonNull(trouble.get());
    }

    private boolean isKeyedHere(String link) {
        var task = getRuntimeContext().getTaskInfo();
        int owner = KeyGroupRangeAssignment.assignKeyToParallelOperator(
                link, task.getMaxNumberOfParallelSubtasks(), task.getNumberOfParallelSubtasks());
        return owner == task.getIndexOfThisSubtask();
    }

    private long now() {
        return getProcessingTimeService().getCurrentProcessingTime();
    }

    private final class TaskHost implements Link.Host {
        @Override
        public Transfer transfer(Order order, Throttle throttle) {
            BlobStore tier = requireNonNull(tiers.get(order.copy().tier()));
            return new Transfer(order, spool, tier, throttle, bytesMoved, Transfers.this::now);
        }

        @Override
        public void inBackground(Runnable work) {
            workers.execute(work);
        }

        @Override
        public void later(Link link, Duration delay, RunnableWithException action) {
            try {
                var unused = getProcessingTimeService().registerTimer(now() + delay.toMillis(), time -> {
                    setCurrentKey(link.name);
                    action.run();
                });
            } catch (IllegalStateException taskEnded) {
                // The order is still in the queue, and the next start takes it up again.
                LOG.debug("A transfer outlived its task", taskEnded);
            }
        }

        @Override
        public void record(EventType event, Transfer transfer, String reason) {
            Order order = transfer.order;
            if (event == EventType.STORED) {
                blobsStored.incrementAndGet();
                bytesStored.addAndGet(order.blob().sizeBytes());
            }
            Instant now = Instant.ofEpochMilli(now());
            output.collect(new StreamRecord<>(CatalogRow.of(LedgerEvent.ofCopy(
                    event, order.granule(), order.copy(), transfer.uri(), transfer.startedAt, now, reason))));
        }
    }
}
