package dev.weir.catalog.readback;

import com.google.common.collect.Iterables;
import dev.weir.catalog.file.AppendedFiles;
import dev.weir.catalog.file.DataFiles;
import dev.weir.catalog.table.ResultColumns;
import dev.weir.model.catalog.UnrecoverableException;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/** Reads the rows that were appended to one table since its position, for {@link ReadBackFeed} and on its thread. */
final class TableFollower {
    /** The newest snapshot read, or sequence number 0 before the first. */
    record Position(UUID table, long sequenceNumber, long snapshotId) {}

    private final Table table;
    private Position position;

    TableFollower(Table table, @Nullable Position restored) {
        this.table = table;
        this.position = restored == null ? start(table) : restored;
        if (!inHistory(position)) {
            throw stateAheadOfCatalog();
        }
    }

    Position position() {
        return position;
    }

    Table table() {
        return table;
    }

    void rewind() {
        position = start(table);
    }

    /** Reads up to the snapshot that was current at the last refresh, and says whether that was a new one. */
    boolean read(Predicate<Record> wanted, Consumer<Record> reader) throws IOException {
        Snapshot head = table.currentSnapshot();
        if (head == null || head.snapshotId() == position.snapshotId()) {
            return false;
        }
        if (!inHistory(position)) {
            throw stateAheadOfCatalog();
        }
        Schema columns = ResultColumns.withoutValues(table.schema());
        for (DataFile file : unreadFiles(head)) {
            try (CloseableIterable<Record> rows = DataFiles.read(table, file, columns)) {
                Iterables.filter(rows, wanted::test).forEach(reader);
            }
        }
        position = new Position(table.uuid(), head.sequenceNumber(), head.snapshotId());
        return true;
    }

    /**
     * The appends since the position, oldest first. Where expiry has broken that chain, all of the table: whatever
     * takes these rows is indifferent to repeats.
     */
    private List<DataFile> unreadFiles(Snapshot head) throws IOException {
        Optional<List<DataFile>> appended = AppendedFiles.since(table, position.snapshotId());
        if (appended.isPresent()) {
            return appended.get();
        }
        List<DataFile> files = DataFiles.of(table, head);
        files.sort(Comparator.comparing(DataFile::dataSequenceNumber));
        return files;
    }

    /** Whether the table still holds all that was read: the position is an ancestor of its head, or an expired one. */
    private boolean inHistory(Position read) {
        if (!read.table().equals(table.uuid())) {
            return false;
        }
        for (Snapshot snapshot : SnapshotUtil.currentAncestors(table)) {
            if (snapshot.sequenceNumber() <= read.sequenceNumber()) {
                return snapshot.snapshotId() == read.snapshotId();
            }
        }
        return read.sequenceNumber() == 0 || table.currentSnapshot() != null;
    }

    private UnrecoverableException stateAheadOfCatalog() {
        return new UnrecoverableException("The job's state knows rows that " + table.name() + " does not hold: the"
                + " catalog was replaced or rolled back. Start without a checkpoint or savepoint to rebuild from it.");
    }

    private static Position start(Table table) {
        return new Position(table.uuid(), 0, 0);
    }
}
