package dev.weir.catalog.backup;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Comparators;
import com.google.common.collect.Iterables;
import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import com.google.common.collect.PeekingIterator;
import dev.weir.catalog.SiteProperties;
import dev.weir.catalog.commit.RowCommitter;
import dev.weir.catalog.file.DataFiles;
import dev.weir.catalog.file.KnownRows;
import dev.weir.catalog.purge.PurgeProperties;
import dev.weir.catalog.table.FilterRegistry;
import dev.weir.catalog.table.GranuleRows;
import dev.weir.catalog.table.WeirTable;
import dev.weir.model.ledger.LedgerEvent;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.UpdateProperties;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.DateTimeUtil;
import org.jspecify.annotations.Nullable;

/**
 * Adds to a catalog's tables the rows that they lack from other copies of it, for {@link CatalogRecovery} and {@link
 * DescriptionCatchUp}. That is sound because a granule's state does not depend on the order of its rows. No job may
 * commit granules meanwhile. An import that was cut short can be run again.
 */
final class RowImport {
    /** Keeps a file within what compaction aims for. */
    private static final int ROWS_PER_FILE = 250_000;

    private final Map<WeirTable, Table> tables;
    private final Set<String> partsTaken = new HashSet<>();

    /** A row from before this that the tables lack was purged, and must not return. */
    private Instant purgedThrough;

    RowImport(Map<WeirTable, Table> tables) throws IOException {
        this.tables = tables;
        purgedThrough = PurgeProperties.through(table(WeirTable.LEDGER).properties());
        for (Table table : tables.values()) {
            DataFiles.of(table).forEach(file -> partsTaken.add(DataFiles.nameOf(file.location())));
        }
    }

    /** The files that hold a source's new rows, and that belong to no snapshot yet. */
    final class Pending {
        private final RowSource source;
        private final Map<WeirTable, List<DataFile>> files = new EnumMap<>(WeirTable.class);
        private final Set<String> parts = new HashSet<>();

        private Pending(RowSource source) {
            this.source = source;
        }

        long rows() {
            return files.values().stream()
                    .flatMap(List::stream)
                    .mapToLong(DataFile::recordCount)
                    .sum();
        }

        /**
         * Commits granules first, as the job does. A table keeps the properties that it has, and takes those about
         * purges only if it was empty and the source is complete.
         */
        void commit() throws IOException {
            for (WeirTable which : WeirTable.values()) {
                Table table = table(which);
                boolean isAllOfIt = table.currentSnapshot() == null && source.isComplete();
                Transaction commit = table.newTransaction();
                DataFiles.append(commit.table(), requireNonNull(files.get(which)));
                UpdateProperties properties = commit.updateProperties();
                Map<String, String> all = new HashMap<>(table.properties());
                source.properties(which).forEach((key, value) -> {
                    if (!table.properties().containsKey(key) && (isAllOfIt || !key.startsWith("weir.purge."))) {
                        properties.set(key, value);
                        all.put(key, value);
                    }
                });
                if (!source.damage.isEmpty()) {
                    // Its positions speak of rows that it has not given, and that the sites can send again.
                    SiteProperties.forgetPositions(all, properties);
                } else if (!requireNonNull(files.get(which)).isEmpty()) {
                    SiteProperties.forgetPositions(table.properties(), properties);
                }
                properties.commit();
                commit.commitTransaction();
            }
            FilterRegistry.in(source.properties(WeirTable.GRANULES)).addTo(table(WeirTable.GRANULES));
            partsTaken.addAll(parts);
            if (source.isComplete()) {
                purgedThrough =
                        Comparators.max(purgedThrough, PurgeProperties.through(source.properties(WeirTable.LEDGER)));
            }
        }
    }

    Pending read(RowSource source) throws IOException {
        Pending pending = new Pending(source);
        RevisionConflicts conflicts = new RevisionConflicts(table(WeirTable.GRANULES));
        for (WeirTable which : WeirTable.values()) {
            List<RowSource.Part> parts = source.parts(which).stream()
                    .filter(part -> !partsTaken.contains(part.name()))
                    .toList();
            pending.files.put(which, parts.isEmpty() ? List.of() : write(which, parts, conflicts, pending));
        }
        return pending;
    }

    /** Pauses deletions, since the catalog may lack its latest holds. */
    void pauseDeletions(String site, Instant now, String reason) throws IOException {
        LedgerEvent pause = RowCommitter.newRecoveryPause().begun(now, reason);
        RowCommitter.appendEvents(table(WeirTable.LEDGER), List.of(pause), site, now);
    }

    private List<DataFile> write(
            WeirTable which, List<RowSource.Part> parts, RevisionConflicts conflicts, Pending pending)
            throws IOException {
        Table table = table(which);
        Schema schema = table.schema();
        KnownRows known = KnownRows.in(which, table, row -> true);
        try (CloseableIterable<Record> all =
                CloseableIterable.concat(Iterables.transform(parts, part -> open(part, schema, pending)))) {
            Iterable<Record> recent = Iterables.filter(
                    Iterables.transform(all, row -> inColumns(schema.asStruct(), row)),
                    row -> purgedThrough.equals(Instant.EPOCH)
                            || GranuleRows.writtenAt(row).isAfter(purgedThrough));
            return writeByDay(
                    table, Iterables.concat(Iterables.transform(recent, row -> toAdd(which, row, known, conflicts))));
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    /** A part counts as taken only if it was whole, since another source may have it too. */
    private static CloseableIterable<Record> open(RowSource.Part part, Schema schema, Pending pending) {
        try {
            int damaged = pending.source.damage.size();
            CloseableIterable<Record> rows = part.reader().rows(schema);
            if (pending.source.damage.size() == damaged) {
                pending.parts.add(part.name());
            }
            return rows;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** By name, since the source may be of an older format. */
    private static Record inColumns(Types.StructType columns, Record row) {
        if (row.struct().fields().size() == columns.fields().size()) {
            return row;
        }
        Record wider = GenericRecord.create(columns);
        row.struct().fields().forEach(column -> wider.setField(column.name(), row.getField(column.name())));
        return wider;
    }

    private static List<Record> toAdd(WeirTable which, Record row, KnownRows known, RevisionConflicts conflicts) {
        boolean has = known.has(row);
        if (has && which == WeirTable.GRANULES) {
            conflicts.check(row);
        }
        if (conflicts.isAbout(which, row) && !(has && which == WeirTable.LEDGER)) {
            return conflicts.renamed(which, row).stream()
                    .filter(each -> !known.has(each))
                    .toList();
        }
        return has ? List.of() : List.of(row);
    }

    /** Each run of rows from one day becomes a file, so only one is open at a time. */
    private static List<DataFile> writeByDay(Table table, Iterable<Record> all) throws IOException {
        List<DataFile> files = new ArrayList<>();
        PeekingIterator<Record> rows = Iterators.peekingIterator(all.iterator());
        while (rows.hasNext()) {
            Instant first = GranuleRows.writtenAt(requireNonNull(rows.peek()));
            Iterator<Record> day = Iterators.limit(ofDay(rows, DateTimeUtil.daysFromInstant(first)), ROWS_PER_FILE);
            // Whether a file is large enough for Bloom filters must be known before it is begun.
            List<Record> head = Lists.newArrayList(Iterators.limit(day, DataFiles.FILTERED_FROM));
            files.add(DataFiles.write(
                    table,
                    DataFiles.partitionOf(table, first),
                    Iterables.concat(head, () -> day),
                    day.hasNext() ? ROWS_PER_FILE : head.size()));
        }
        return files;
    }

    private static Iterator<Record> ofDay(PeekingIterator<Record> rows, int day) {
        return new AbstractIterator<>() {
            @Override
            protected @Nullable Record computeNext() {
                return rows.hasNext() && dayOf(requireNonNull(rows.peek())) == day ? rows.next() : endOfData();
            }
        };
    }

    private static int dayOf(Record row) {
        return DateTimeUtil.daysFromInstant(GranuleRows.writtenAt(row));
    }

    private Table table(WeirTable which) {
        return requireNonNull(tables.get(which));
    }
}
