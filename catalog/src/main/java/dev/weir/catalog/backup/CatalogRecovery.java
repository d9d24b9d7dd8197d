package dev.weir.catalog.backup;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimap;
import dev.weir.catalog.CatalogDamageDetector;
import dev.weir.catalog.IdentityProperties;
import dev.weir.catalog.TableStaging;
import dev.weir.catalog.WeirCatalog;
import dev.weir.catalog.commit.SiteRequestTable;
import dev.weir.catalog.commit.WriterFence;
import dev.weir.catalog.sql.PublishedView;
import dev.weir.catalog.sql.ViewPublisher;
import dev.weir.catalog.table.FilterRegistry;
import dev.weir.catalog.table.WeirTable;
import dev.weir.model.store.CatalogIdentity;
import dev.weir.model.store.FailureText;
import java.io.IOException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/**
 * Recovers a catalog, for both {@code weir catalog restore} and {@code weir catalog rebuild}. It fills new tables with
 * the rows of every copy that it can find: a backup, the tiers' descriptions, the catalog's present tables, files in
 * the warehouse, and a site's centre. The new tables then replace the old ones, as the next generation of their family,
 * with deletions paused.
 */
public record CatalogRecovery(WeirCatalog catalog, String site, Clock clock) {
    /**
     * The copies to recover from, apart from the catalog itself and its warehouse.
     *
     * @param backup empty for a rebuild
     * @param tiers the descriptions in the tiers that answer, by the tier's name
     * @param centre the central catalog of a site, if that answers
     * @param family the start of the id of the catalog to get back, where the site's name does not settle that
     */
    public record Sources(
            List<BackupReader> backup,
            Multimap<String, BackupReader> tiers,
            @Nullable WeirCatalog centre,
            @Nullable String family) {}

    /**
     * What the recovery has produced.
     *
     * @param rows by table
     * @param rowsFrom how many rows each source gave, beyond those of the sources before it
     * @param damage what was missing or could not be read
     * @param complete whether some source was whole
     * @param location the folder of the new tables
     */
    public record Result(
            CatalogIdentity catalog,
            Map<String, Long> rows,
            Map<String, Long> rowsFrom,
            List<String> damage,
            boolean complete,
            String location) {}

    /**
     * It ends any job that is writing to the catalog.
     *
     * @param lastGeneration for a family, the highest generation that the stores know to have run
     */
    public Result run(Sources given, ToIntFunction<String> lastGeneration) throws IOException {
        catalog.checkWarehouse();
        try (FileIO files = catalog.settings().openFiles()) {
            List<RowSource> found = new ArrayList<>(given.backup());
            found.addAll(given.tiers().values());
            for (RowSource centre : Iterables.concat(given.tiers().values(), centreOf(given))) {
                SiteRowSource.of(site, centre).ifPresent(found::add);
            }
            List<RowSource> inWarehouse = catalog.chosenWarehouse() == null
                    ? List.of()
                    : WarehouseTableFinder.in(requireNonNull(catalog.chosenWarehouse()), files);
            Optional<RowSource> present = presentTables();
            String family = familyOf(given, found, inWarehouse, present);
            if (present.isPresent() && isWritable()) {
                WriterFence.takeOver(catalog);
                present = presentTables();
            }
            present.ifPresent(found::add);
            found.addAll(inWarehouse);
            List<RowSource> sources = RecoverySourceChooser.of(family, found);
            List<Integer> generations = Lists.transform(sources, source -> source.identity.generation());
            int generation = Math.max(lastGeneration.applyAsInt(family), Collections.max(generations));
            return fill(sources, given, new CatalogIdentity(family, family, generation));
        }
    }

    private String familyOf(
            Sources given, List<RowSource> found, List<RowSource> inWarehouse, Optional<RowSource> present) {
        String family;
        if (!given.backup().isEmpty()) {
            family = given.family() == null && given.backup().size() == 1
                    ? given.backup().get(0).identity().family()
                    : RecoverySourceChooser.family(given.backup(), site, given.family());
        } else if (given.family() == null && present.isPresent()) {
            family = present.get().identity().family();
        } else if (found.isEmpty() && inWarehouse.isEmpty()) {
            throw new RecoveryRefusal(
                    "No tier holds a description of a catalog, and the warehouse holds no tables. Check"
                            + " the tiers' uri in the workflow, and that their disks are mounted.");
        } else if (given.family() == null
                && found.isEmpty()
                && RecoverySourceChooser.familiesOf(inWarehouse).size() == 1) {
            family = inWarehouse.get(0).identity().family();
        } else {
            family = RecoverySourceChooser.family(
                    Lists.newArrayList(Iterables.concat(found, inWarehouse)), site, given.family());
        }
        if (present.isPresent() && !present.get().identity().family().equals(family)) {
            throw new RecoveryRefusal(
                    "This catalog holds granules of its own, which have nothing to do with the catalog " + family
                            + ". Use an empty home or database.");
        }
        return family;
    }

    private Result fill(List<RowSource> sources, Sources given, CatalogIdentity predecessor) throws IOException {
        TableStaging staging = new TableStaging(catalog);
        RowImport rows = new RowImport(staging.tables());
        Map<String, Long> rowsFrom = new LinkedHashMap<>();
        List<String> damage = new ArrayList<>();
        List<RowSource> taken = new ArrayList<>();
        for (RowSource source : sources) {
            RowImport.Pending pending;
            try {
                pending = rows.read(source);
            } catch (IOException failure) {
                damage.add("cannot read " + source.name + ": " + FailureText.describe(failure));
                continue;
            }
            pending.commit();
            rowsFrom.merge(source.name, pending.rows(), Long::sum);
            damage.addAll(source.damage);
            taken.add(source);
        }
        if (taken.isEmpty()) {
            throw new RecoveryRefusal("No copy of the catalog could be read: " + String.join("; ", damage));
        }
        Table ledger = requireNonNull(staging.tables().get(WeirTable.LEDGER));
        String how = given.backup().isEmpty() ? "rebuilt" : "restored from a backup";
        rows.pauseDeletions(site, clock.instant(), "the catalog was " + how);
        StoreReconciliation.request(ledger, taken);
        given.tiers().forEach((tier, copy) -> {
            if (taken.contains(copy)) {
                copy.mark().record(tier, ledger);
            }
        });
        staging.dropDerivedTables(PublishedView.identifiers(FilterRegistry.in(
                requireNonNull(staging.tables().get(WeirTable.GRANULES)).properties())));
        staging.dropDerivedTables(List.of(SiteRequestTable.NAME));
        staging.replaceTables(IdentityProperties.succeeding(predecessor), clock.instant());
        SiteRequestTable.sendAgain(catalog);
        ViewPublisher.publish(catalog);
        ConsistentSnapshots snapshots = ConsistentSnapshots.take(catalog.loadAll());
        Map<String, Long> counts = new LinkedHashMap<>();
        Stream.of(WeirTable.values()).forEach(which -> counts.put(which.tableName(), snapshots.rows(which)));
        boolean complete = taken.stream().anyMatch(source -> source.damage.isEmpty());
        String location = snapshots.table(WeirTable.LEDGER).location().replaceFirst("/[^/]+$", "");
        return new Result(snapshots.identity(), counts, rowsFrom, damage, complete, location);
    }

    /** Empty if the catalog has none that can be read, or has never cataloged a granule. */
    private Optional<RowSource> presentTables() throws IOException {
        try {
            if (!catalog.hasTables() || TableStaging.isLeftOver(catalog)) {
                return Optional.empty();
            }
            ConsistentSnapshots snapshots = ConsistentSnapshots.take(catalog.loadAll());
            return snapshots.rows(WeirTable.GRANULES) == 0
                            && snapshots.identity().generation() == 1
                    ? Optional.empty()
                    : Optional.of(new TableRowSource("the catalog's present tables", snapshots, true));
        } catch (RuntimeException failure) {
            if (!CatalogDamageDetector.isCauseOf(failure)) {
                throw failure;
            }
            return Optional.empty();
        }
    }

    /** A copy of a home points into the original's warehouse, and a damaged table takes no commit. */
    private boolean isWritable() throws IOException {
        RowSource present = presentTables().orElseThrow();
        for (WeirTable which : WeirTable.values()) {
            present.parts(which);
        }
        return present.damage.isEmpty() && catalog.otherWarehouse().isEmpty();
    }

    private static List<RowSource> centreOf(Sources given) throws IOException {
        WeirCatalog centre = given.centre();
        return centre == null
                ? List.of()
                : List.of(new TableRowSource("its catalog", ConsistentSnapshots.take(centre.loadAll()), true));
    }
}
