package dev.weir.catalog.commit;

import com.google.common.collect.EnumMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.Multiset;
import dev.weir.catalog.WeirCatalog;
import dev.weir.catalog.file.DataFiles;
import dev.weir.catalog.table.GranuleRows;
import dev.weir.catalog.table.LedgerRows;
import dev.weir.catalog.table.RejectRows;
import dev.weir.catalog.table.WeirTable;
import dev.weir.model.catalog.CatalogRow;
import dev.weir.model.ledger.DeletionPause;
import dev.weir.model.ledger.EventType;
import dev.weir.model.ledger.LedgerEvent;
import dev.weir.model.ledger.ResultEvent;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Appends rows to the catalog's tables. An instance commits the job's rows, behind the writer fence and on one thread.
 * If the outcome of a commit is unknown, the job restarts and the read-back settles it.
 */
public final class RowCommitter {
    private static final Logger LOG = LoggerFactory.getLogger(RowCommitter.class);

    private final WeirCatalog catalog;
    private final String site;
    private final String token;
    private final Map<WeirTable, Table> tables = new EnumMap<>(WeirTable.class);

    public RowCommitter(WeirCatalog catalog, String site, String token) {
        this.catalog = catalog;
        this.site = site;
        this.token = token;
    }

    /** Adds events to the ledger in one commit, and keeps none in memory. It needs no token, so commands can call it. */
    public static void request(WeirCatalog catalog, Iterable<LedgerEvent> events, String site, Instant now)
            throws IOException {
        Iterator<LedgerEvent> all = events.iterator();
        if (all.hasNext()) {
            appendEvents(catalog.load(WeirTable.LEDGER), () -> all, site, now);
        }
    }

    /** Returns a pause of deletions with a new id, for a catalog that may lack its latest holds. */
    public static DeletionPause newRecoveryPause() {
        return new DeletionPause(DeletionPause.Cause.RECOVERY, UUID.randomUUID().toString());
    }

    /**
     * The ledger comes last. Detections count only once a row there names their reprocessing, so those that a crash leaves
     * without one do no harm.
     */
    public void commit(List<CatalogRow> rows, Instant now) throws IOException {
        commitGranules(having(rows, row -> row.granule() != null), now);
        List<CatalogRow> withEvent = having(rows, row -> row.event() != null);
        writeDetections(withEvent, now).ifPresent(file -> append(table(WeirTable.DETECTIONS), file));
        writeRejects(having(rows, row -> row.granule() == null && row.event() == null), now)
                .ifPresent(file -> append(table(WeirTable.REJECTS), file));
        if (!withEvent.isEmpty()) {
            Map<LinkedCommit, DataFile> linked = new EnumMap<>(LinkedCommit.class);
            writeRejects(withEvent, now).ifPresent(file -> linked.put(LinkedCommit.REPROCESSING_REJECTS, file));
            Table ledger = table(WeirTable.LEDGER);
            appendEvents(
                    ledger,
                    present(withEvent, CatalogRow::event),
                    site,
                    now,
                    file -> appendLinked(ledger, file, linked));
        }
    }

    /** The table behind the writer fence, as it was at its last commit or refresh. */
    public Table table(WeirTable which) {
        return tables.computeIfAbsent(which, table -> WriterFence.guard(catalog.load(table), token));
    }

    private void commitGranules(List<CatalogRow> rows, Instant now) throws IOException {
        if (rows.isEmpty()) {
            return;
        }
        Table granules = table(WeirTable.GRANULES);
        DataFile file = write(
                granules,
                present(rows, CatalogRow::granule),
                row -> GranuleRows.write(granules.schema(), row, now),
                now);
        Map<LinkedCommit, DataFile> linked = new EnumMap<>(LinkedCommit.class);
        writeDetections(rows, now).ifPresent(owed -> linked.put(LinkedCommit.DETECTIONS, owed));
        writeRejects(rows, now).ifPresent(owed -> linked.put(LinkedCommit.REJECTS, owed));
        appendLinked(granules, file, linked);
        LOG.info(
                "Committed {} rows to {}, with {} detections",
                rows.size(),
                granules.name(),
                rows.stream().mapToInt(row -> row.detections().size()).sum());
    }

    private void appendLinked(Table source, DataFile file, Map<LinkedCommit, DataFile> linked) {
        Map<String, String> links = new HashMap<>();
        linked.forEach((link, owed) -> links.putAll(link.owe(table(link.target), owed)));
        LinkedCommit.append(source, file, links);
        linked.keySet().forEach(link -> link.finish(source, table(link.target)));
    }

    private Optional<DataFile> writeDetections(List<CatalogRow> rows, Instant now) throws IOException {
        List<Record> detections = new ArrayList<>();
        for (CatalogRow row : rows) {
            String resultId =
                    row.event() instanceof ResultEvent later ? later.made().id() : null;
            row.detections()
                    .forEach(seen -> detections.add(
                            GranuleRows.write(table(WeirTable.DETECTIONS).schema(), seen, resultId, site, now)));
        }
        return writeIfAny(WeirTable.DETECTIONS, detections, now);
    }

    private Optional<DataFile> writeRejects(List<CatalogRow> rows, Instant now) throws IOException {
        List<Record> rejects = rows.stream()
                .flatMap(row -> row.rejects().stream())
                .map(reject -> RejectRows.write(table(WeirTable.REJECTS).schema(), reject, site, now))
                .toList();
        return writeIfAny(WeirTable.REJECTS, rejects, now);
    }

    private Optional<DataFile> writeIfAny(WeirTable which, List<Record> rows, Instant now) throws IOException {
        return rows.isEmpty() ? Optional.empty() : Optional.of(write(table(which), rows, row -> row, now));
    }

    /** Commits at least one event to a ledger that the caller has loaded. */
    public static void appendEvents(Table ledger, Iterable<LedgerEvent> events, String site, Instant now)
            throws IOException {
        appendEvents(ledger, events, site, now, file -> DataFiles.append(ledger, List.of(file)));
    }

    private static void appendEvents(
            Table ledger, Iterable<LedgerEvent> events, String site, Instant now, Consumer<DataFile> commit)
            throws IOException {
        Multiset<EventType> types = EnumMultiset.create(EventType.class);
        Function<LedgerEvent, Record> toRecord = event -> {
            types.add(event.type());
            return LedgerRows.write(ledger.schema(), event, site, now);
        };
        commit.accept(write(ledger, events, toRecord, now));
        LOG.info("Committed {} rows to {}: {}", types.size(), ledger.name(), types.entrySet());
    }

    private static <T> DataFile write(Table table, Iterable<T> rows, Function<T, Record> toRecord, Instant now)
            throws IOException {
        // A request's rows may be read only once.
        long count = rows instanceof Collection<?> all ? all.size() : 0;
        return DataFiles.write(
                table, DataFiles.partitionOf(table, now), Iterables.transform(rows, toRecord::apply), count);
    }

    private static void append(Table table, DataFile file) {
        DataFiles.append(table, List.of(file));
        LOG.info("Committed {} rows to {}", file.recordCount(), table.name());
    }

    private static List<CatalogRow> having(List<CatalogRow> rows, Predicate<CatalogRow> test) {
        return rows.stream().filter(test).toList();
    }

    private static <T> List<T> present(List<CatalogRow> rows, Function<CatalogRow, @Nullable T> part) {
        return rows.stream().map(part).filter(Objects::nonNull).toList();
    }
}
