package dev.weir.catalog.sql;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Multimaps;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Streams;
import dev.weir.catalog.WeirCatalog;
import dev.weir.catalog.file.AppendedFiles;
import dev.weir.catalog.table.FilterRegistry;
import dev.weir.catalog.table.WeirTable;
import dev.weir.model.time.StepDetector;
import java.time.Instant;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.util.DataFileSet;
import org.jspecify.annotations.Nullable;

/** The snapshots of all tables that one {@link QueryDatabase} sees, and how far the published tables lag behind. */
final class QuerySnapshots {
    /** By name, those that exist. */
    final Map<String, Table> published = new LinkedHashMap<>();

    final ViewSet views;
    final Map<WeirTable, Table> tables = new EnumMap<>(WeirTable.class);
    final Instant now;

    /**
     * What has happened since the published tables were made.
     *
     * @param leasesSince null unless a lease has ended since
     */
    record Unpublished(
            SetMultimap<WeirTable, DataFile> added,
            @Nullable Instant leasesSince) {
        boolean isEmpty() {
            return added.isEmpty() && leasesSince == null;
        }
    }

    /** Loads derived tables before their sources, so that a query sees all that any row was made from. */
    QuerySnapshots(WeirCatalog catalog, Instant now) {
        this.now = now;
        // Only the filters' columns are taken from this first look.
        views = new ViewSet(FilterRegistry.in(catalog.load(WeirTable.GRANULES).properties()));
        for (PublishedView which : views.published) {
            catalog.find(which.identifier()).ifPresent(table -> published.put(which.name(), table));
        }
        for (WeirTable which : List.of(WeirTable.LEDGER, WeirTable.REJECTS, WeirTable.DETECTIONS, WeirTable.GRANULES)) {
            tables.put(which, catalog.load(which));
        }
    }

    Table get(WeirTable which) {
        return requireNonNull(tables.get(which));
    }

    Table published(String name) {
        return requireNonNull(published.get(name));
    }

    /** Differs once any table has changed. */
    List<Long> ids() {
        return Streams.concat(published.values().stream(), tables.values().stream())
                .map(AppendedFiles::headOf)
                .toList();
    }

    /** Whether every published table says what it would say if it were made now. */
    boolean allPublished() {
        return bases().filter(all -> all.stream()
                        .allMatch(basis -> basis.snapshots()
                                        .equals(PublishedBasis.of(this, now).snapshots())
                                && now.isBefore(basis.nextExpiry())))
                .isPresent();
    }

    /** Returns what the most outdated published table lacks. It is empty if any of them must be made anew. */
    Optional<Unpublished> unpublished() {
        SetMultimap<WeirTable, DataFile> added =
                Multimaps.newSetMultimap(new EnumMap<>(WeirTable.class), DataFileSet::create);
        Optional<Set<PublishedBasis>> bases = bases();
        for (PublishedBasis basis : bases.orElse(Set.of())) {
            for (Map.Entry<WeirTable, Long> source : basis.snapshots().entrySet()) {
                Optional<List<DataFile>> files = AppendedFiles.since(get(source.getKey()), source.getValue());
                if (files.isEmpty()) {
                    return Optional.empty();
                }
                added.putAll(source.getKey(), files.get());
            }
        }
        return bases.map(all -> new Unpublished(
                added,
                all.stream()
                        .filter(basis -> !now.isBefore(basis.nextExpiry()))
                        .map(PublishedBasis::at)
                        .min(Comparator.naturalOrder())
                        .orElse(null)));
    }

    boolean hasLeaseEnded() {
        return bases().orElse(Set.of()).stream().anyMatch(basis -> !now.isBefore(basis.nextExpiry()));
    }

    private Optional<Set<PublishedBasis>> bases() {
        List<PublishedBasis> found = published.values().stream()
                .flatMap(table -> PublishedBasis.in(table, views).stream())
                // Under a clock that was ahead, leases seemed to have ended.
                .filter(basis -> !StepDetector.isStepBack(basis.at(), now))
                .toList();
        return found.size() == views.published.size() ? Optional.of(Set.copyOf(found)) : Optional.empty();
    }
}
