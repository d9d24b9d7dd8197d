package dev.weir.catalog.sql;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.weir.catalog.file.AppendedFiles;
import dev.weir.catalog.table.WeirTable;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.Table;

/**
 * The snapshots from which {@link ViewPublisher} made a published table. It is kept in the summary of that table's
 * newest snapshot, so a table that another program has changed has none.
 *
 * @param nextExpiry when the first lease ends that was live, which changes a row with no commit
 */
record PublishedBasis(Map<WeirTable, Long> snapshots, Instant at, Instant nextExpiry) {
    private static final List<WeirTable> SOURCES = List.of(WeirTable.GRANULES, WeirTable.LEDGER, WeirTable.REJECTS);
    private static final String PREFIX = "weir.basis.";

    static PublishedBasis of(QuerySnapshots seen, Instant nextExpiry) {
        return new PublishedBasis(
                Maps.toMap(SOURCES, table -> AppendedFiles.headOf(seen.get(table))), seen.now, nextExpiry);
    }

    /** Empty also where it was made with other views. */
    static Optional<PublishedBasis> in(Table published, ViewSet views) {
        Snapshot head = published.currentSnapshot();
        Map<String, String> summary = head == null ? Map.of() : head.summary();
        Function<String, String> part = name -> requireNonNull(summary.get(PREFIX + name));
        return !views.fingerprint().equals(summary.get(PREFIX + "views"))
                ? Optional.empty()
                : Optional.of(new PublishedBasis(
                        Maps.toMap(SOURCES, table -> Long.parseLong(part.apply(table.tableName()))),
                        Instant.parse(part.apply("at")),
                        Instant.parse(part.apply("next-expiry"))));
    }

    void writeTo(SnapshotUpdate<?> update, ViewSet views) {
        snapshots.forEach((table, id) -> update.set(PREFIX + table.tableName(), id.toString()));
        update.set(PREFIX + "views", views.fingerprint());
        update.set(PREFIX + "at", at.toString());
        update.set(PREFIX + "next-expiry", nextExpiry.toString());
    }
}
