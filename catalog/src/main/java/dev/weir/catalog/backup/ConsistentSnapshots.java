package dev.weir.catalog.backup;

import static java.util.Objects.requireNonNull;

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
import java.util.Optional;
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
 * chosen such that every event's granule is there, and every granule has its detections. They are valid until the
 * tables are next refreshed.
 */
final class ConsistentSnapshots {
    private static final int TRIES = 100;

    /** The properties that say something of the data or the stores. The others belong to one set of tables. */
    private static final Pattern CARRIED = Pattern.compile(
            "(weir\\.(store\\.|filter\\.|workflow|purge\\.|site\\.|created-at)|history\\.expire\\.|gc\\.enabled).*");

    private final Map<WeirTable, Table> tables;

    /** The file of detections that the newest commit of granules names, if its own commit is yet to come. */
    private final Optional<DataFile> owed;

    /** Takes the tables as they are, which is right only if nobody writes to them. */
    ConsistentSnapshots(Map<WeirTable, Table> tables) {
        this.tables = tables;
        this.owed = LinkedCommit.DETECTIONS.owed(table(WeirTable.GRANULES), table(WeirTable.DETECTIONS));
    }

    /** Refreshes the tables. */
    static ConsistentSnapshots take(Map<WeirTable, Table> tables) throws IOException {
        Table granules = requireNonNull(tables.get(WeirTable.GRANULES));
        Table detections = requireNonNull(tables.get(WeirTable.DETECTIONS));
        Stream.of(WeirTable.LEDGER, WeirTable.REJECTS, WeirTable.GRANULES)
                .forEach(which -> requireNonNull(tables.get(which)).refresh());
        for (int tries = 0; tries < TRIES; tries++) {
            String before = LinkedCommit.DETECTIONS.linkOf(granules);
            detections.refresh();
            granules.refresh();
            if (before.equals(LinkedCommit.DETECTIONS.linkOf(granules))) {
                return new ConsistentSnapshots(tables);
            }
        }
        throw new IOException("the job commits too often");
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
        owed.filter(file -> which == WeirTable.DETECTIONS).ifPresent(files::add);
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
