package dev.weir.operators.transfer;

import dev.weir.model.catalog.DescriptionWriter;
import dev.weir.model.store.FailureText;
import dev.weir.model.work.WorkerThreads;
import dev.weir.operators.KeyedExecutor;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Updates one tier's description at intervals, on a worker thread and over the tier's link. The {@link LinkScheduler}
 * calls it at each marker.
 */
final class DescriptionSchedule {
    private static final Logger LOG = LoggerFactory.getLogger(DescriptionSchedule.class);

    /** On a limited link it rests this many times as long as it has sent, so that blobs keep three quarters of the link. */
    private static final int REST = 3;

    private final String tier;
    private final DescriptionWriter describer;
    private final Duration interval;
    private final Throttle throttle;
    private final KeyedExecutor executor;
    private boolean running;
    private @Nullable Long lastStart;
    private @Nullable String trouble;

    DescriptionSchedule(
            String tier, DescriptionWriter describer, Duration interval, Throttle throttle, KeyedExecutor executor) {
        this.tier = tier;
        this.describer = describer;
        this.interval = interval;
        this.throttle = throttle;
        this.executor = executor;
    }

    /** Says why the last update failed, if it did. */
    Optional<String> trouble() {
        return Optional.ofNullable(trouble);
    }

    void startIfDue() {
        if (running || (lastStart != null && Math.abs(executor.now() - lastStart) < interval.toMillis())) {
            return;
        }
        running = true;
        lastStart = executor.now();
        executor.inBackground(this::update, failure -> finished(failure.orElse(null)));
    }

    private Optional<Exception> update() {
        try {
            describer.update(throttle.urgentPacer("description", this::restAfter));
            return Optional.empty();
        } catch (IOException | RuntimeException failure) {
            return Optional.of(failure);
        }
    }

    private void finished(@Nullable Exception failure) throws DescriptionWriter.CatalogBehindException {
        running = false;
        if (failure instanceof DescriptionWriter.CatalogBehindException behind) {
            throw behind;
        }
        if (failure != null && trouble == null) {
            LOG.warn("Cannot write the description of the tier {}", tier, failure);
        }
        trouble = failure == null
                ? null
                : "the description of the tier " + tier + " cannot be written: " + FailureText.describe(failure);
    }

    private void restAfter(int bytes) throws InterruptedIOException {
        WorkerThreads.sleep(throttle.timeFor(bytes).multipliedBy(REST), "the job is stopping");
    }
}
