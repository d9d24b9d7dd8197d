package dev.weir.operators.reprocess;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.weir.filters.reprocess.GranuleReprocessor;
import dev.weir.filters.reprocess.StoredBlobs;
import dev.weir.model.catalog.CatalogRow;
import dev.weir.model.feed.JobReading;
import dev.weir.model.ledger.EventType;
import dev.weir.model.ledger.LedgerEvent;
import dev.weir.model.ledger.ResultEvent;
import dev.weir.model.reprocess.ReprocessQueue;
import dev.weir.model.store.BlobStore;
import dev.weir.model.store.SpoolLayout;
import dev.weir.model.work.Backoff;
import dev.weir.model.work.WorkerThreads;
import dev.weir.model.workflow.Workflow;
import dev.weir.operators.FatalFailures;
import dev.weir.operators.KeyedExecutor;
import dev.weir.operators.Markers;
import dev.weir.operators.ReadingMetrics;
import dev.weir.operators.WorkerOperator;
import dev.weir.operators.ingest.IngestParts;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.function.RunnableWithException;

/**
 * The operator "Reprocess". The catalog is its queue: its only state is whether that may hold an unanswered request. It
 * asks the catalog again only once all its own answers have been read back, so it answers no request twice. Run it with
 * a parallelism of 1.
 */
public final class ReprocessOperator extends WorkerOperator<ReprocessUpdate, CatalogRow> {
    private static final long serialVersionUID = 1L;
    private static final Duration PAUSE = Duration.ofMillis(100);

    private final IngestParts parts;
    private final ReprocessQueue.Opener queues;
    private final int threads;

    /** The ids of the answers that are on their way to the ledger. */
    private final Set<String> unread = ConcurrentHashMap.newKeySet();

    /** The operations that were cancelled since the catalog was last asked. */
    private final Set<String> cancelled = ConcurrentHashMap.newKeySet();

    /** The copies whose delay the ledger has been told of, with the kind of delay. */
    private final Set<String> delaysRecorded = ConcurrentHashMap.newKeySet();

    private transient ListState<Boolean> saved;
    private transient GranuleReprocessor.Parts shared;
    private transient LinkShare links;
    private transient KeyedExecutor task;
    private transient AtomicLong pending;
    private transient AtomicLong reprocessed;
    private boolean requestedSince;
    private boolean running;
    private int roundsWithDelays;
    private long nextRoundAt;

    /** {@code threads} is also the number of cores that it shares with live work. */
    public ReprocessOperator(IngestParts parts, ReprocessQueue.Opener queues, int threads) {
        super("Reprocess requests");
        this.parts = parts;
        this.queues = queues;
        this.threads = threads;
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        saved = context.getOperatorStateStore().getListState(new ListStateDescriptor<>("pending", Types.BOOLEAN));
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        saved.update(List.of(pending.get() > 0));
    }

    @Override
    public void open() throws Exception {
        super.open();
        task = new KeyedExecutor(getProcessingTimeService(), workers, () -> {});
        pending = ReadingMetrics.number(getMetricGroup(), JobReading.TASKS_OPEN);
        pending.set(Iterables.contains(saved.get(), true) ? 1 : 0);
        reprocessed = ReadingMetrics.number(getMetricGroup(), JobReading.GRANULES_REPROCESSED);
        Runnable progress = ReadingMetrics.number(getMetricGroup(), JobReading.FILTER_STEPS)::incrementAndGet;
        Workflow workflow = parts.workflow();
        Map<String, BlobStore> tiers = new HashMap<>();
        workflow.tiers()
                .forEach(tier ->
                        tiers.put(tier.name(), closedWithOperator(parts.stores().tier(tier.name()))));
        BlobStore spool = closedWithOperator(parts.stores().spool());
        links = new LinkShare(workflow, progress);
        StoredBlobs blobs =
                new StoredBlobs(workflow, spool, name -> requireNonNull(tiers.get(name)), links, parts.clock());
        shared = new GranuleReprocessor.Parts(
                workflow,
                spool,
                blobs,
                parts.vision(),
                parts.videos(),
                parts.detectionsFormat(),
                parts.clock(),
                progress);
    }

    @Override
    public void processElement(StreamRecord<ReprocessUpdate> element) throws IOException {
        LedgerEvent event = element.getValue().event();
        if (event == null) {
            Optional.ofNullable(element.getValue().link()).ifPresent(links::read);
        } else if (event.type() == EventType.REPROCESS_REQUESTED) {
            pending.set(1);
            requestedSince = true;
            nextRoundAt = 0;
        } else if (event.type() == EventType.REQUEST_CANCELLED && running) {
            cancelled.add(requireNonNull(event.operationId()));
        } else if (unread.contains(event.eventId())) {
            if (event instanceof ResultEvent result) {
                shared.spool().delete(SpoolLayout.packing(result.made().id()));
            }
            unread.remove(event.eventId());
        }
    }

    @Override
    public void processWatermark(Watermark mark) throws Exception {
        if (Markers.caughtUp(mark.getTimestamp()) && pending.get() > 0 && !running && now() >= nextRoundAt) {
            running = true;
            requestedSince = false;
            cancelled.clear();
            workers.execute(new Round());
        }
        super.processWatermark(mark);
    }

    /** Any thread may call this. */
    private void onTaskThread(RunnableWithException action) {
        task.later(Duration.ZERO, action);
    }

    /** One pass over each open operation, on a worker thread. */
    private final class Round implements Runnable, OperationPass.Listener {
        private volatile String delay = "";

        @Override
        public void run() {
            try (ReprocessQueue queue = queues.open()) {
                List<String> operations = queue.openOperations();
                for (String operation : operations) {
                    try (OperationPass pass = new OperationPass(shared, operation, threads, this)) {
                        pass.run(queue);
                    }
                    while (!unread.isEmpty()) {
                        WorkerThreads.sleep(PAUSE, "the job is stopping");
                    }
                }
                if (operations.isEmpty()) {
                    forgetEnded();
                }
                onTaskThread(() -> end(operations.isEmpty()));
            } catch (IOException | ExecutionException | InterruptedException | RuntimeException | Error failure) {
                // What a failed run has left in the spool is cleared by the next start.
                if (!workers.isShutdown()) {
                    onTaskThread(() -> {
                        throw FatalFailures.failure(
                                failure instanceof ExecutionException ? requireNonNull(failure.getCause()) : failure);
                    });
                }
            }
        }

        @Override
        public void answered(List<CatalogRow> rows) throws InterruptedException {
            unread.add(requireNonNull(rows.get(rows.size() - 1).event()).eventId());
            reprocessed.incrementAndGet();
            CountDownLatch emitted = new CountDownLatch(1);
            onTaskThread(() -> {
                rows.forEach(row -> output.collect(new StreamRecord<>(row)));
                emitted.countDown();
            });
            emitted.await();
        }

        @Override
        public void deferred(StoredBlobs.NotYet cause) {
            delay = "reprocessing waits: " + cause.getMessage();
            cause.event()
                    .filter(event ->
                            delaysRecorded.add(event.type() + event.copy().objectKey()))
                    .ifPresent(event -> onTaskThread(() -> output.collect(ledgerRow(event))));
        }

        @Override
        public boolean isCancelled(String operationId) {
            return cancelled.contains(operationId);
        }

        private void forgetEnded() throws IOException {
            delaysRecorded.clear();
            List<String> states = Lists.transform(shared.spool().list(SpoolLayout.STATES), BlobStore.Entry::key);
            shared.spool()
                    .deleteAll(states.stream()
                            .filter(key -> !key.startsWith(SpoolLayout.states("")))
                            .toList());
        }

        private void end(boolean foundNone) {
            running = false;
            pending.set(foundNone && !requestedSince ? 0 : 1);
            showTroubles(Stream.of(delay));
            roundsWithDelays = delay.isEmpty() ? 0 : roundsWithDelays + 1;
            nextRoundAt = delay.isEmpty() || requestedSince
                    ? 0
                    : now() + Backoff.STANDARD.after(roundsWithDelays).toMillis();
        }
    }
}
