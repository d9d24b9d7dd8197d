package dev.weir.catalog.backup;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.weir.catalog.WeirCatalog;
import dev.weir.catalog.table.WeirTable;
import dev.weir.model.catalog.CatalogIdentity;
import dev.weir.model.store.BlobStore;
import dev.weir.model.store.Failures;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Clock;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.iceberg.Table;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What a start of the job does before it reads anything back: it takes in the rows that the tiers' descriptions have and
 * the catalog lacks. There are such rows after a catalog was put back from a plain copy, and after a restore whose
 * predecessor ran on. Deletions then wait for an operator.
 */
public final class CatchUp {
    private static final Logger LOG = LoggerFactory.getLogger(CatchUp.class);

    /** A tier that takes longer holds up no start. Its describer restarts the job if it then turns out to be ahead. */
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    /** Until one has answered, since deletions pause if none does. */
    private static final Duration PATIENCE_FOR_THE_FIRST = Duration.ofSeconds(20);

    /** {@code current} says whether some tier has answered, and has nothing that the catalog lacks. */
    private record Look(Map<String, StoredCopy> ahead, boolean current) {}

    private CatchUp() {}

    /** The caller has shut all earlier runs out. {@code tiers} are by name. */
    public static void run(WeirCatalog catalog, Map<String, BlobStore> tiers, String site, Clock clock)
            throws IOException {
        Look look = look(catalog, tiers);
        boolean checked = look.current();
        for (var tier : look.ahead().entrySet()) {
            Map<WeirTable, Table> tables = CatalogCut.tablesOf(catalog);
            RowImport rows = new RowImport(tables);
            RowImport.Pending pending;
            try {
                pending = rows.read(tier.getValue());
            } catch (IOException down) {
                LOG.warn("Cannot read the description in the tier {}", tier.getKey(), down);
                continue;
            }
            Table ledger = requireNonNull(tables.get(WeirTable.LEDGER));
            if (pending.rows() > 0) {
                String reason = "the tier " + tier.getKey() + " had " + pending.rows()
                        + " rows that the catalog lacked, as after a restore from an earlier copy";
                LOG.warn("Deletions wait for an operator, since {}", reason);
                rows.pauseDeletions(site, clock.instant(), reason);
                StoreReconciliation.request(ledger, List.of(tier.getValue()));
                pending.commit();
            }
            tier.getValue().mark().record(tier.getKey(), ledger);
            checked = true;
        }
        Table ledger = catalog.load(WeirTable.LEDGER);
        if (!checked
                && tiers.keySet().stream()
                        .anyMatch(tier -> DescriptionMark.of(tier, ledger).number() > 0)) {
            UncheckedStart.pause(catalog, site, clock.instant());
        }
    }

    /** By tier, the descriptions that answer and that may have rows which the catalog lacks. It changes nothing. */
    public static Map<String, StoredCopy> tiersAhead(WeirCatalog catalog, Map<String, BlobStore> tiers)
            throws IOException {
        return look(catalog, tiers).ahead();
    }

    private static Look look(WeirCatalog catalog, Map<String, BlobStore> tiers) throws IOException {
        Table ledger = catalog.load(WeirTable.LEDGER);
        CatalogIdentity own = catalog.identity();
        ExecutorService lookers = Executors.newCachedThreadPool(new ThreadFactoryBuilder()
                .setNameFormat("Description %d")
                .setDaemon(true)
                .build());
        try {
            Map<String, Future<Optional<StoredCopy>>> looks = new LinkedHashMap<>();
            tiers.forEach((tier, store) ->
                    looks.put(tier, lookers.submit(() -> StoredCopy.inTier(tier, store, own.family()))));
            long start = System.nanoTime();
            Map<String, StoredCopy> ahead = new LinkedHashMap<>();
            boolean current = false;
            for (var look : looks.entrySet()) {
                String tier = look.getKey();
                Duration patience = current || !ahead.isEmpty() ? PATIENCE : PATIENCE_FOR_THE_FIRST;
                try {
                    Optional<StoredCopy> later = look.getValue()
                            .get(
                                    DescriptionMark.isNotedBehind(tier, ledger)
                                            ? Long.MAX_VALUE
                                            : start + patience.toNanos() - System.nanoTime(),
                                    TimeUnit.NANOSECONDS)
                            .filter(copy -> !copy.isCoveredBy(DescriptionMark.of(tier, ledger)));
                    current |= later.isEmpty();
                    later.filter(copy -> copy.identity().generation() <= own.generation())
                            .ifPresent(copy -> ahead.put(tier, copy));
                } catch (ExecutionException | TimeoutException down) {
                    LOG.info("Cannot look at the description in the tier {}: {}", tier, Failures.describe(down));
                }
            }
            return new Look(ahead, current);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        } finally {
            lookers.shutdownNow();
        }
    }
}
