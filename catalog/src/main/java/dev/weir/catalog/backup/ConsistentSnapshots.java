package dev.weir.catalog.backup;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import dev.weir.catalog.IdentityProperties;
import dev.weir.catalog.commit.LinkedCommit;
import dev.weir.catalog.file.DataFiles;
import dev.weir.catalog.table.WeirTable;
import dev.weir.model.store.CatalogIdentity;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;
import org.apache.iceberg.util.PropertyUtil;

/**
 * One snapshot of each of the four tables, for backups and recoveries. Iceberg commits one table at a time, so they are
 * chosen such that every event's granule is there, and every result has its detections and its reject. They are valid until the
 * tables are next refreshed.
 */
final class ConsistentSnapshots {
    private static final int TRIES = 100;

    /** The properties that say something of the data or the stores. The others belong to one set of tables. */
    private static final Pattern CARRIED = Pattern.compile(
            "(weir\\.(store\\.|filter\\.|workflow|purge\\.|site\\.|created-at)|history\\.expire\\.|gc\\.enabled).*");

    private final Map<WeirTable, Table> tables;

    /** The files that a {@link LinkedCommit} names, and whose own commits are yet to come. */
    private final ListMultimap<WeirTable, DataFile> owed = ArrayListMultimap.create();

    /** Takes the tables as they are, which is right only if nobody writes to them. */
    ConsistentSnapshots(Map<WeirTable, Table> tables) {
        this.tables = tables;
        for (LinkedCommit link : LinkedCommit.values()) {
            link.owed(table(link.source), table(link.target)).ifPresent(file -> owed.put(link.target, file));
        }
    }

    /**
     * Refreshes the tables, each before those that its rows need. If no linked file was added meanwhile, no target is
     * ahead of its source, and none is more than the owed file behind.
     */
    static ConsistentSnapshots take(Map<WeirTable, Table> tables) throws IOException {
        for (int tries = 0; tries < TRIES; tries++) {
            List<String> before = addedLinks(tables);
            Stream.of(WeirTable.LEDGER, WeirTable.GRANULES, WeirTable.DETECTIONS, WeirTable.REJECTS)
                    .forEach(which -> requireNonNull(tables.get(which)).refresh());
            if (before.equals(addedLinks(tables))) {
                return new ConsistentSnapshots(tables);
            }
        }
        throw new IOException("the job commits too often");
    }

    private static List<String> addedLinks(Map<WeirTable, Table> tables) {
        return Stream.of(LinkedCommit.values())
                .map(link -> link.linkOf(requireNonNull(tables.get(link.target))))
                .toList();
    }

    Table table(WeirTable which) {
        return requireNonNull(tables.get(which));
    }

    CatalogIdentity identity() {
        return IdentityProperties.read(table(WeirTable.LEDGER));
    }

    /** Whether its snapshots alone hold all its rows. */
    boolean owesNothing() {
        return owed.isEmpty();
    }

    /** Day by day, and within a day oldest first. */
    List<DataFile> files(WeirTable which) throws IOException {
        List<DataFile> files = DataFiles.of(table(which));
        files.sort(Comparator.comparing(DataFiles::dayOf).thenComparing(DataFile::dataSequenceNumber));
        files.addAll(owed.get(which));
        return files;
    }

    long sequenceNumber(WeirTable which) {
        Snapshot head = table(which).currentSnapshot();
        return head == null ? 0 : head.sequenceNumber();
    }

    long rows(WeirTable which) {
        Snapshot head = table(which).currentSnapshot();
        return head == null ? 0 : PropertyUtil.propertyAsLong(head.summary(), SnapshotSummary.TOTAL_RECORDS_PROP, 0);
    }

    /** Returns the properties that a recovered catalog must have too. */
    Map<String, String> properties(WeirTable which) {
        return new TreeMap<>(Maps.filterKeys(table(which).properties(), CARRIED.asMatchPredicate()::test));
    }
}
