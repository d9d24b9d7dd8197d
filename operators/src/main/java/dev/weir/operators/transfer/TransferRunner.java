package dev.weir.operators.transfer;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.weir.model.feed.JobReading;
import dev.weir.model.lifecycle.TransferOrder;
import dev.weir.model.store.BlobStore;
import dev.weir.model.workflow.Workflow;
import dev.weir.operators.KeyedExecutor;
import dev.weir.operators.ReadingMetrics;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.util.function.BiConsumerWithException;

/**
 * Runs tries at orders on worker threads, for the {@link LinkScheduler}s of all links. They call it on the task's
 * thread.
 */
final class TransferRunner {
    /** Any thread may add to it. */
    final AtomicLong bytesMoved;

    private final Workflow workflow;
    private final BlobStore spool;
    private final Function<String, BlobStore> tiers;
    private final Transforms transforms;
    private final Multiset<String> underWay = HashMultiset.create();

    TransferRunner(
            Workflow workflow,
            BlobStore spool,
            Function<String, BlobStore> tiers,
            Transforms transforms,
            MetricGroup metrics) {
        this.workflow = workflow;
        this.spool = spool;
        this.tiers = tiers;
        this.transforms = transforms;
        bytesMoved = ReadingMetrics.number(metrics, JobReading.BYTES_MOVED);
    }

    TransferAttempt start(
            TransferOrder order,
            Throttle throttle,
            KeyedExecutor executor,
            BiConsumerWithException<TransferAttempt, TransferAttempt.Outcome, Exception> then) {
        String tier = order.copy().tier();
        BlobStore basis =
                tiers.apply(requireNonNullElse(order.otherCopy(), order.copy()).tier());
        boolean leadsToTier = workflow.tier(tier).orElseThrow().link().equals(order.link());
        var stores = new TransferStores(spool, tiers.apply(tier), basis, leadsToTier, workflow.ships(order.link()));
        TransferAttempt attempt = new TransferAttempt(order, stores, transforms, throttle, bytesMoved, executor::now);
        underWay.add(order.id());
        executor.inBackground(attempt::run, outcome -> {
            underWay.remove(order.id());
            then.accept(attempt, outcome);
        });
        return attempt;
    }

    /** Whether a try at the order is running on any link. */
    boolean isUnderWay(String orderId) {
        return underWay.contains(orderId);
    }
}
