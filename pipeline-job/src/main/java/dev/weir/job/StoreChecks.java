package dev.weir.job;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.weir.catalog.WeirCatalog;
import dev.weir.connectors.label.StoreGuard;
import dev.weir.connectors.label.StoreVerdict;
import dev.weir.model.catalog.UnrecoverableException;
import dev.weir.model.ledger.Copy;
import dev.weir.model.store.BlobStore;
import dev.weir.model.store.Failures;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Looks at all stores of a workflow at once, before a job starts or for a status. A store that is down or slow is passed
 * over, since its guard makes the same check before the first write to it.
 */
public final class StoreChecks {
    private static final Logger LOG = LoggerFactory.getLogger(StoreChecks.class);
    private static final Duration PATIENCE = Duration.ofSeconds(15);

    private record Look(String name, StoreVerdict verdict) {}

    private interface Step<T> {
        T on(StoreGuard guard) throws IOException;
    }

    private StoreChecks() {}

    /** Says why for each store that the catalog may not use. It changes nothing. */
    public static List<String> refusals(WorkflowStores stores) {
        return refusalsOf(look(stores));
    }

    /**
     * Throws if any store is refused, and leaves them all as they were. Otherwise it makes or migrates the tables, and
     * registers the job in each store that answers.
     */
    public static void beforeJob(WorkflowStores stores) throws IOException {
        List<Look> looks = look(stores);
        List<String> refusals = refusalsOf(looks);
        if (!refusals.isEmpty()) {
            throw new UnrecoverableException(refusals.get(0));
        }
        try (WeirCatalog catalog = WeirCatalog.open(stores.catalog())) {
            catalog.createTables();
        }
        for (Look look : looks) {
            var unused = attempt(stores, List.of(look.name()), guard -> {
                guard.enter(look.verdict().catalog() == null ? guard.inspect() : look.verdict());
                return guard;
            });
        }
    }

    private static List<String> refusalsOf(List<Look> looks) {
        return looks.stream()
                .map(Look::verdict)
                .filter(StoreVerdict::refused)
                .map(StoreVerdict::refusal)
                .toList();
    }

    /** A tier whose blobs go by disk may be out of reach for good. */
    private static List<Look> look(WorkflowStores stores) {
        List<String> names = Stream.concat(
                        stores.workflow().tiers().stream()
                                .filter(tier -> !stores.workflow().ships(tier.link()))
                                .map(tier -> tier.name()),
                        Stream.of(Copy.SPOOL))
                .toList();
        return attempt(stores, names, guard -> new Look(guard.location().name(), guard.inspect()));
    }

    /** Returns the results that came in time. */
    private static <T> List<T> attempt(WorkflowStores stores, List<String> names, Step<T> step) {
        List<Callable<T>> tasks = new ArrayList<>();
        for (String name : names) {
            tasks.add(() -> {
                StoreGuard guard = stores.guard(name);
                try (BlobStore unused = guard.location().store()) {
                    return step.on(guard);
                }
            });
        }
        ExecutorService threads = Executors.newCachedThreadPool(new ThreadFactoryBuilder()
                .setDaemon(true)
                .setNameFormat("Store check %d")
                .build());
        try {
            List<Future<T>> futures = threads.invokeAll(tasks, PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
            List<T> results = new ArrayList<>();
            for (int i = 0; i < futures.size(); i++) {
                try {
                    results.add(futures.get(i).get());
                } catch (ExecutionException | CancellationException down) {
                    LOG.info("Cannot check the store {} now: {}", names.get(i), Failures.describe(down));
                }
            }
            return results;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("interrupted while checking the stores");
        } finally {
            threads.shutdown();
        }
    }
}
