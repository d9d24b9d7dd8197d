package dev.weir.operators.reprocess;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.weir.filter.Trait;
import dev.weir.filters.reprocess.GranuleReprocessor;
import dev.weir.filters.reprocess.ReprocessPlan;
import dev.weir.filters.reprocess.StoredBlobs;
import dev.weir.model.catalog.CatalogRow;
import dev.weir.model.granule.Footage;
import dev.weir.model.granule.Granule;
import dev.weir.model.reprocess.ReprocessQueue;
import dev.weir.model.reprocess.ReprocessTask;
import dev.weir.model.work.WorkerThreads;
import dev.weir.operators.LiveWork;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Goes once through the unanswered requests of one operation, on several threads. Where a filter keeps state, each
 * camera's granules go to one thread at a time, oldest first.
 */
final class OperationPass implements AutoCloseable {
    private static final int BATCH = 500;
    private static final Duration PAUSE = Duration.ofMillis(50);
    private static final Duration CLOSING = Duration.ofSeconds(10);

    /** Takes the outcomes, on any of the threads. */
    interface Listener {
        /** Returns once the rows have gone on, so that they cannot pile up. */
        void answered(List<CatalogRow> rows) throws InterruptedException;

        void deferred(StoredBlobs.NotYet cause);

        boolean isCancelled(String operationId);
    }

    /** A model belongs to the thread that has loaded it, so each reprocessor has a thread to itself. */
    private final class Lane {
        private final ExecutorService thread = Executors.newSingleThreadExecutor(WorkerThreads.named("Reprocess"));
        private @Nullable GranuleReprocessor reprocessor;

        GranuleReprocessor reprocessor() {
            reprocessor = reprocessor != null ? reprocessor : new GranuleReprocessor(parts, operationId);
            return reprocessor;
        }
    }

    private final GranuleReprocessor.Parts parts;
    private final String operationId;
    private final Listener listener;
    private final List<Lane> lanes;

    /** The sequences in which a granule has been put off, so that those after it must wait too. */
    private final Set<String> stalled = ConcurrentHashMap.newKeySet();

    OperationPass(GranuleReprocessor.Parts parts, String operationId, int threads, Listener listener) {
        this.parts = parts;
        this.operationId = operationId;
        this.listener = listener;
        lanes = Stream.generate(Lane::new).limit(threads).toList();
    }

    void run(ReprocessQueue queue) throws IOException, InterruptedException, ExecutionException {
        List<ReprocessTask> batch = queue.next(operationId, "", BATCH);
        while (!batch.isEmpty() && !listener.isCancelled(operationId)) {
            Queue<List<ReprocessTask>> sequences = new ConcurrentLinkedQueue<>(batch.stream()
                    .collect(Collectors.groupingBy(this::sequenceOf, LinkedHashMap::new, Collectors.toList()))
                    .values());
            List<Future<?>> running = new ArrayList<>();
            for (Lane lane : lanes) {
                running.add(lane.thread.submit(() -> work(lane, sequences)));
            }
            for (Future<?> each : running) {
                each.get();
            }
            // The queue weighs all that it is asked for, and may give few.
            batch = queue.next(
                    operationId, requireNonNull(Iterables.getLast(batch)).place(), Math.min(BATCH, 2 * batch.size()));
        }
    }

    /** Interrupts what is still running, and closes each lane's filters once its thread has let go of them. */
    @Override
    public void close() {
        for (Lane lane : lanes) {
            lane.thread.shutdownNow();
        }
        for (Lane lane : lanes) {
            if (Uninterruptibles.awaitTerminationUninterruptibly(lane.thread, CLOSING) && lane.reprocessor != null) {
                lane.reprocessor.close();
            }
        }
    }

    private Lane work(Lane lane, Queue<List<ReprocessTask>> sequences) throws IOException, InterruptedException {
        while (hasTurn(lane, sequences)) {
            for (ReprocessTask task : requireNonNullElse(sequences.poll(), List.<ReprocessTask>of())) {
                if (stalled.contains(sequenceOf(task)) || listener.isCancelled(operationId)) {
                    break;
                }
                while (LiveWork.underWay() >= lanes.size()) {
                    WorkerThreads.sleep(PAUSE, "the job is stopping");
                }
                try {
                    List<CatalogRow> rows = lane.reprocessor().run(task, () -> listener.isCancelled(operationId));
                    if (!rows.isEmpty()) {
                        listener.answered(rows);
                    }
                } catch (StoredBlobs.NotYet later) {
                    stalled.add(sequenceOf(task));
                    listener.deferred(later);
                }
            }
        }
        return lane;
    }

    /** Waits until live work leaves a core for this lane, and says whether anything is left to do. */
    private boolean hasTurn(Lane lane, Queue<?> sequences) throws IOException {
        while (!sequences.isEmpty() && LiveWork.underWay() + lanes.indexOf(lane) >= lanes.size()) {
            WorkerThreads.sleep(PAUSE, "the job is stopping");
        }
        return !sequences.isEmpty();
    }

    private String sequenceOf(ReprocessTask task) {
        Granule granule = task.current().granule();
        Footage footage = granule.footage();
        boolean ordered = parts.workflow()
                .collection(granule.key().collectionId())
                .filter(collection -> collection.keepsOrder()
                        && !ReprocessPlan.of(task, collection.allFilters())
                                .filters()
                                .with(Trait.STATE)
                                .isEmpty())
                .isPresent();
        return footage != null && ordered ? granule.key().collectionId().flat() + footage.camera() : task.place();
    }
}
