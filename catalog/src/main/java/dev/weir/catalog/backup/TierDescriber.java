package dev.weir.catalog.backup;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.weir.catalog.CatalogSettings;
import dev.weir.catalog.WeirCatalog;
import dev.weir.catalog.table.WeirTable;
import dev.weir.model.catalog.DescriptionWriter;
import dev.weir.model.store.BlobStore;
import dev.weir.model.store.CatalogIdentity;
import dev.weir.model.store.TransferPacer;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a copy of the catalog, called its description, in one tier. The transfer operator calls it on a worker thread,
 * one update at a time. The catalog stays open between updates, so that an update with no new rows costs little.
 */
public final class TierDescriber implements DescriptionWriter {
    private static final int WAITS_FOR_OWED_FILES = 20;

    private final CatalogSettings settings;
    private final String site;
    private final String tier;
    private final BlobStore store;
    private final Clock clock;
    private @Nullable WeirCatalog catalog;
    private Map<WeirTable, Table> tables = Map.of();
    private @Nullable BackupWriter writer;

    public TierDescriber(CatalogSettings settings, String site, String tier, BlobStore store, Clock clock) {
        this.settings = settings;
        this.site = site;
        this.tier = tier;
        this.store = store;
        this.clock = clock;
    }

    @Override
    public void update(TransferPacer pacer) throws IOException {
        try {
            if (catalog == null) {
                catalog = WeirCatalog.open(settings);
                tables = catalog.loadAll();
            }
            BackupWriter open = writer == null || !writer.isAtEnd() ? openWriter(catalog) : writer;
            writer = open;
            ConsistentSnapshots snapshots = settledSnapshots();
            // The mark is committed through another instance, since the snapshots' own must not change.
            Table ledger = catalog.load(WeirTable.LEDGER);
            open.update(
                    snapshots,
                    number -> new DescriptionMark(snapshots.identity().id(), number).record(tier, ledger),
                    pacer);
        } catch (IOException | RuntimeException e) {
            close();
            throw e;
        }
    }

    @Override
    public void close() throws IOException {
        WeirCatalog open = catalog;
        catalog = null;
        writer = null;
        if (open != null) {
            open.close();
        }
    }

    /** Throws if the description has entries that the catalog has not imported, so that they are not overwritten. */
    private BackupWriter openWriter(WeirCatalog open) throws IOException {
        CatalogIdentity own = open.identity();
        BackupWriter opened =
                new BackupWriter(new BackupFolder(store, BackupFolder.IN_TIER, own.family()), site, clock);
        Optional<BackupEntry> newest = opened.newest();
        if (newest.isPresent()) {
            if (newest.get().catalog().generation() > own.generation()) {
                throw new IOException("a catalog that was restored or rebuilt from this one has taken its place");
            }
            Table ledger = open.load(WeirTable.LEDGER);
            if (!DescriptionMark.of(tier, ledger).covers(newest.get(), opened.lastNumber())) {
                DescriptionMark.noteBehind(tier, ledger);
                throw new CatalogBehindException(tier);
            }
        }
        UncheckedCatalogPause.answered(open, tier, site, clock.instant());
        return opened;
    }

    /**
     * Waits briefly for detections that follow their granules, since snapshots between the two would cost two bases.
     */
    private ConsistentSnapshots settledSnapshots() throws IOException {
        ConsistentSnapshots snapshots = ConsistentSnapshots.take(tables);
        for (int waits = 0; waits < WAITS_FOR_OWED_FILES && !snapshots.owesNothing(); waits++) {
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(50));
            snapshots = ConsistentSnapshots.take(tables);
        }
        return snapshots;
    }
}
