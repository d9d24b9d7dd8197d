package dev.weir.services.verify;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.util.concurrent.Futures;
import dev.weir.model.naming.HashedKeySet;
import dev.weir.model.store.SpoolLayout;
import dev.weir.storage.folder.FolderStore;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Compares one store with the catalog for {@link Verification}. It reports only what differs on a second look. */
final class StoreComparison {
    private static final int THREADS = 4;
    private static final int BATCH = 256;
    private static final List<String> SPOOL_WORK = List.of(
            SpoolLayout.INBOX,
            SpoolLayout.PACKING,
            SpoolLayout.DAMAGED,
            SpoolLayout.RECIPES,
            SpoolLayout.REDRIVES,
            SpoolLayout.CUTS,
            SpoolLayout.FREED,
            SpoolLayout.WANTED,
            SpoolLayout.REFILLS,
            SpoolLayout.UNSYNCED,
            SpoolLayout.STATES,
            SpoolLayout.OUTAGE);

    private final VerifiedStore place;
    private final String site;
    private final CatalogInventory inventory;
    private final Verification.Setting setting;
    private long copies;

    StoreComparison(VerifiedStore place, String site, CatalogInventory inventory, Verification.Setting setting) {
        this.place = place;
        this.site = site;
        this.inventory = inventory;
        this.setting = setting;
    }

    /** Returns how many objects the store should have. Throws if it cannot be read. */
    long run(Consumer<Discrepancy> findings) throws IOException, SQLException {
        if (place.unused() && !Iterables.any(inventory.in(place), object -> place.keeps(object, site))) {
            return 0;
        }
        place.requireReachable();
        HashedKeySet.Builder doubts = new HashedKeySet.Builder();
        HashedKeySet known = check(
                key -> true,
                new VerifyProgress("Checking " + place.name(), setting),
                finding -> doubts.add(requireNonNull(finding.object()).key()));
        HashedKeySet.Builder unlisted = new HashedKeySet.Builder();
        place.store().list("", entry -> {
            if (!isWork(entry.key()) && !known.contains(entry.key())) {
                unlisted.add(entry.key());
            }
        });
        HashedKeySet doubted = doubts.build();
        HashedKeySet strangers = unlisted.build();
        if (!doubted.isEmpty() || !strangers.isEmpty()) {
            lookAgain(doubted, strangers, findings);
        }
        return copies;
    }

    /** The job commits an order before it deletes, and a row after it writes, so the catalog is read after the store. */
    private void lookAgain(HashedKeySet doubted, HashedKeySet strangers, Consumer<Discrepancy> findings)
            throws IOException, SQLException {
        VerifyProgress progress = new VerifyProgress("Looking again at " + place.name(), setting);
        setting.pause().run();
        // A packing's marker goes after its granule's commit, so one or the other is seen.
        Set<String> packing = new HashSet<>();
        if (place.isSpool()) {
            place.store().list(SpoolLayout.PACKING, marker -> packing.add(marker.key()));
        }
        inventory.refresh();
        HashedKeySet known = check(doubted::contains, progress, findings);
        if (strangers.isEmpty()) {
            return;
        }
        Predicate<String> underWay = place.isSpool()
                ? key -> key.startsWith(SpoolLayout.BLOBS)
                        && packing.contains(SpoolLayout.packing(SpoolLayout.writerOf(key)))
                : inventory.nextKeysIn(place);
        place.store().list("", entry -> {
            String key = entry.key();
            if (strangers.contains(key) && !known.contains(key) && !underWay.test(key)) {
                findings.accept(Discrepancy.unknown(place, entry));
            }
        });
    }

    /** Probes the chosen among the store's own objects, and returns all the keys that the catalog knows in it. */
    private HashedKeySet check(Predicate<String> chosen, VerifyProgress progress, Consumer<Discrepancy> findings)
            throws IOException {
        HashedKeySet.Builder known = new HashedKeySet.Builder();
        String prefix = place.uri();
        ExecutorService workers = Executors.newFixedThreadPool(THREADS);
        copies = 0;
        try {
            for (List<ExpectedObject> batch : Iterables.partition(inventory.in(place), BATCH)) {
                List<Future<Optional<Discrepancy>>> probes = new ArrayList<>();
                for (ExpectedObject object : batch) {
                    if (place.keeps(object, site)) {
                        known.add(object.key());
                        copies += object.lost() || object.condemned() ? 0 : 1;
                        if ((object.lost() || !object.condemned()) && chosen.test(object.key())) {
                            probes.add(workers.submit(() -> ObjectCheck.of(place, object)));
                        }
                    } else if (object.uri() == null) {
                        known.add(object.key());
                    } else if (object.uri().startsWith(prefix)) {
                        known.add(object.uri().substring(prefix.length()));
                    }
                }
                for (Future<Optional<Discrepancy>> probe : probes) {
                    requireNonNull(Futures.getChecked(probe, IOException.class)).ifPresent(findings);
                    progress.advance();
                }
            }
        } finally {
            workers.shutdownNow();
        }
        return known.build();
    }

    private boolean isWork(String key) {
        return ("/" + key).contains("/" + FolderStore.MARKER + "/")
                || (place.isSpool() && SPOOL_WORK.stream().anyMatch(key::startsWith));
    }
}
