package dev.weir.catalog.backup;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.hash.Hashing;
import com.google.common.io.ByteSource;
import dev.weir.catalog.backup.BackupEntry.CopiedFile;
import dev.weir.catalog.backup.BackupEntry.TableState;
import dev.weir.catalog.file.AppendedFiles;
import dev.weir.catalog.file.DataFiles;
import dev.weir.catalog.table.WeirTable;
import dev.weir.model.store.TransferPacer;
import java.io.IOException;
import java.io.InputStream;
import java.time.Clock;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Brings a {@link BackupFolder} up to date with the catalog, and sends as few bytes as it can. {@link CatalogBackup}
 * and {@link TierDescriber} call it, from one thread at a time.
 */
final class BackupWriter {
    /** After so many entries a base takes their place, which is how a copy is compacted. */
    static final int ENTRIES_PER_BASE = 240;

    /** More rows than this go faster, and smaller, as the files that they lie in. */
    private static final int ROWS_PER_ENTRY = 5000;

    private static final Logger LOG = LoggerFactory.getLogger(BackupWriter.class);

    private final BackupFolder folder;
    private final String site;
    private final Clock clock;
    private final Map<WeirTable, Map<String, String>> properties = new EnumMap<>(WeirTable.class);
    private final Map<WeirTable, Long> snapshots = new EnumMap<>(WeirTable.class);
    private long lastNumber;
    private @Nullable BackupEntry newest;
    private @Nullable BackupEntry base;

    /** Reads how far the folder has got. */
    BackupWriter(BackupFolder folder, String site, Clock clock) throws IOException {
        this.folder = folder;
        this.site = site;
        this.clock = clock;
        NavigableSet<Long> numbers = folder.numbers();
        lastNumber = numbers.isEmpty() ? 0 : numbers.last();
        BackupEntry found = folder.newestOf(numbers).orElse(null);
        newest = found;
        if (found != null) {
            boolean unbroken = found.number() == lastNumber
                    && numbers.tailSet(found.base()).size() == lastNumber - found.base() + 1;
            base = unbroken ? folder.entryIfWhole(found.base()).orElse(null) : null;
            Stream.of(WeirTable.values())
                    .forEach(which -> snapshots.put(which, found.of(which).snapshotId()));
        }
    }

    /** The newest entry that can be read. */
    Optional<BackupEntry> newest() {
        return Optional.ofNullable(newest);
    }

    /** 0 in an empty folder. */
    long lastNumber() {
        return lastNumber;
    }

    /** False once another writer has added an entry or a base, or somebody has emptied the folder. */
    boolean isAtEnd() throws IOException {
        return (lastNumber == 0
                        || folder.store().size(folder.entryKey(lastNumber)).isPresent())
                && folder.store().size(folder.entryKey(lastNumber + 1)).isEmpty();
    }

    /**
     * Writes the next entry, unless the folder has all the rows of these snapshots.
     *
     * @param intent is told the entry's number before that is written
     */
    void update(ConsistentSnapshots state, LongConsumer intent, TransferPacer pacer) throws IOException {
        Optional<Map<WeirTable, List<DataFile>>> added = addedSinceNewest(state);
        if (added.isEmpty()) {
            intent.accept(lastNumber + 1);
            // Reading the whole description back each time could take most of a slow link.
            writeBase(state, false, pacer);
        } else if (added.get().values().stream().anyMatch(files -> !files.isEmpty())
                || Stream.of(WeirTable.values())
                        .anyMatch(which -> !state.properties(which).equals(properties.get(which)))) {
            intent.accept(lastNumber + 1);
            writeRows(state, added.get(), pacer);
        } else {
            // Snapshots that add no rows expire too, and would break the chain.
            Stream.of(WeirTable.values())
                    .forEach(which -> snapshots.put(which, AppendedFiles.headOf(state.table(which))));
        }
    }

    /**
     * Copies the data files that the folder lacks, and then deletes all that is no longer needed. Returns the bytes copied.
     *
     * @param recheck whether the files that are there must show their checksums, and not only their sizes
     */
    long writeBase(ConsistentSnapshots state, boolean recheck, TransferPacer pacer) throws IOException {
        int generation = state.identity().generation();
        Map<String, Long> unneeded = folder.filesThrough(generation);
        Map<String, CopiedFile> known = base == null ? Map.of() : Maps.uniqueIndex(base.files(), CopiedFile::name);
        Map<String, TableState> tables = new LinkedHashMap<>();
        long copied = 0;
        for (WeirTable which : WeirTable.values()) {
            Table table = state.table(which);
            List<CopiedFile> files = new ArrayList<>();
            for (DataFile file : state.files(which)) {
                String name = DataFiles.nameOf(file.location());
                ByteSource bytes = bytesOf(table, file);
                CopiedFile copy = known.containsKey(name)
                        ? known.get(name)
                        : new CopiedFile(
                                name,
                                file.fileSizeInBytes(),
                                bytes.hash(Hashing.sha256()).toString());
                String key = folder.fileKey(generation, name);
                Long sizeThere = unneeded.remove(key);
                if (sizeThere == null
                        || sizeThere != copy.sizeBytes()
                        || (recheck && !folder.store().holds(key, copy.asBlob(), pacer))) {
                    if (sizeThere != null) {
                        folder.store().delete(key);
                    }
                    folder.put(key, copy.asBlob(), bytes::copyTo, pacer);
                    copied += copy.sizeBytes();
                }
                files.add(copy);
            }
            // No snapshot includes a file that is still owed, so another base must follow.
            long snapshot = state.owesNothing() ? AppendedFiles.headOf(table) : AppendedFiles.NONE;
            String schema = SchemaParser.toJson(table.schema());
            var described = new TableState(
                    snapshot, state.sequenceNumber(which), state.rows(which), state.properties(which), schema, files);
            tables.put(which.tableName(), described);
        }
        BackupEntry written = write(state, lastNumber + 1, tables, List.of(), pacer);
        base = written;
        Set<Long> earlier = folder.numbers().headSet(written.number());
        folder.store().deleteAll(earlier.stream().map(folder::entryKey).toList());
        folder.store().deleteAll(unneeded.keySet());
        int fileCount = written.files().size();
        LOG.info("Wrote {}: a base of {} files, with {} new bytes", uriOf(written), fileCount, copied);
        return copied;
    }

    /** Returns empty if a new base is due, as after a purge, whose rows must leave the copy too. */
    private Optional<Map<WeirTable, List<DataFile>>> addedSinceNewest(ConsistentSnapshots state) {
        if (newest == null || base == null || !newest.catalog().equals(state.identity()) || !state.owesNothing()) {
            return Optional.empty();
        }
        Map<WeirTable, List<DataFile>> added = new EnumMap<>(WeirTable.class);
        long allRows = 0;
        for (WeirTable which : WeirTable.values()) {
            Optional<List<DataFile>> files =
                    AppendedFiles.since(state.table(which), requireNonNull(snapshots.get(which)));
            long rows = files.orElse(List.of()).stream()
                    .mapToLong(DataFile::recordCount)
                    .sum();
            if (files.isEmpty() || newest.of(which).rows() + rows != state.rows(which)) {
                return Optional.empty();
            }
            added.put(which, files.get());
            allRows += rows;
        }
        return allRows > ROWS_PER_ENTRY || lastNumber - base.number() >= ENTRIES_PER_BASE
                ? Optional.empty()
                : Optional.of(added);
    }

    private void writeRows(ConsistentSnapshots state, Map<WeirTable, List<DataFile>> added, TransferPacer pacer)
            throws IOException {
        List<Object> lines = new ArrayList<>();
        Map<String, TableState> tables = new LinkedHashMap<>();
        for (WeirTable which : WeirTable.values()) {
            try (CloseableIterable<Record> rows =
                    DataFiles.read(state.table(which), requireNonNull(added.get(which)))) {
                rows.forEach(row -> lines.add(Map.of(which.tableName(), RowJson.write(row))));
            }
            long head = AppendedFiles.headOf(state.table(which));
            var changed = state.properties(which).equals(properties.get(which)) ? null : state.properties(which);
            var described =
                    new TableState(head, state.sequenceNumber(which), state.rows(which), changed, null, List.of());
            tables.put(which.tableName(), described);
        }
        BackupEntry written = write(state, requireNonNull(base).number(), tables, lines, pacer);
        LOG.debug("Wrote {}: {} rows", uriOf(written), lines.size());
    }

    private BackupEntry write(
            ConsistentSnapshots state,
            long baseNumber,
            Map<String, TableState> tables,
            List<Object> lines,
            TransferPacer pacer)
            throws IOException {
        BackupEntry entry = new BackupEntry(
                BackupEntry.FORMAT, lastNumber + 1, baseNumber, state.identity(), site, clock.instant(), tables);
        folder.write(entry, lines, pacer);
        newest = entry;
        lastNumber = entry.number();
        for (WeirTable which : WeirTable.values()) {
            properties.put(which, state.properties(which));
            snapshots.put(which, entry.of(which).snapshotId());
        }
        return entry;
    }

    private String uriOf(BackupEntry entry) {
        return folder.store().uriOf(folder.entryKey(entry.number()));
    }

    private static ByteSource bytesOf(Table table, DataFile file) {
        return new ByteSource() {
            @Override
            public InputStream openStream() {
                return table.io().newInputFile(file).newStream();
            }
        };
    }
}
