package dev.weir.catalog.commit;

import static java.util.Objects.requireNonNull;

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
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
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
        Map<Boolean, List<CatalogRow>> withGranule =
                rows.stream().collect(Collectors.partitioningBy(row -> row.granule() != null));
        commitGranules(requireNonNull(withGranule.get(true)), now);
        for (Map.Entry<LinkedCommit, DataFile> file :
                writeAttachments(requireNonNull(withGranule.get(false)), now).entrySet()) {
            append(table(file.getKey().target), file.getValue());
        }
        List<LedgerEvent> events = present(rows, CatalogRow::event);
        if (!events.isEmpty()) {
            appendEvents(table(WeirTable.LEDGER), events, site, now);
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
        Map<LinkedCommit, DataFile> attached = writeAttachments(rows, now);
        Map<String, String> links = new HashMap<>();
        attached.forEach((link, owed) -> links.putAll(link.owe(table(link.target), owed)));
        LinkedCommit.append(granules, file, links);
        attached.keySet().forEach(link -> link.finish(granules, table(link.target)));
        LOG.info(
                "Committed {} rows to {}, with {} detections",
                rows.size(),
                granules.name(),
                rows.stream().mapToInt(row -> row.detections().size()).sum());
    }

    /** Writes a file of the rows' detections and one of their rejects, where there are any. */
    private Map<LinkedCommit, DataFile> writeAttachments(List<CatalogRow> rows, Instant now) throws IOException {
        Map<LinkedCommit, DataFile> files = new EnumMap<>(LinkedCommit.class);
        List<Record> detections = new ArrayList<>();
        List<Record> rejects = new ArrayList<>();
        for (CatalogRow row : rows) {
            String resultId =
                    row.event() instanceof ResultEvent later ? later.made().id() : null;
            row.detections()
                    .forEach(seen -> detections.add(
                            GranuleRows.write(table(WeirTable.DETECTIONS).schema(), seen, resultId, site, now)));
            row.rejects()
                    .forEach(reject -> rejects.add(
                            RejectRows.write(table(WeirTable.REJECTS).schema(), reject, site, now)));
        }
        if (!detections.isEmpty()) {
            files.put(LinkedCommit.DETECTIONS, write(table(WeirTable.DETECTIONS), detections, row -> row, now));
        }
        if (!rejects.isEmpty()) {
            files.put(LinkedCommit.REJECTS, write(table(WeirTable.REJECTS), rejects, row -> row, now));
        }
        return files;
    }

    /** Commits at least one event to a ledger that the caller has loaded. */
    public static void appendEvents(Table ledger, Iterable<LedgerEvent> events, String site, Instant now)
            throws IOException {
        Multiset<EventType> types = EnumMultiset.create(EventType.class);
        Function<LedgerEvent, Record> toRecord = event -> {
            types.add(event.type());
            return LedgerRows.write(ledger.schema(), event, site, now);
        };
        DataFiles.append(ledger, List.of(write(ledger, events, toRecord, now)));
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

    private static <T> List<T> present(List<CatalogRow> rows, Function<CatalogRow, @Nullable T> part) {
        return rows.stream().map(part).filter(Objects::nonNull).toList();
    }
}
