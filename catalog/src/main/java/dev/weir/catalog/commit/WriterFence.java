package dev.weir.catalog.commit;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.Comparators;
import com.google.common.collect.Streams;
import dev.weir.catalog.WeirCatalog;
import dev.weir.catalog.file.AppendedFiles;
import dev.weir.catalog.file.DataFiles;
import dev.weir.catalog.file.ForwardingOperations;
import dev.weir.catalog.table.WeirTable;
import dev.weir.model.catalog.UnrecoverableException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiConsumer;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.util.SnapshotUtil;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Lets only the newest run of the job commit. Each start calls {@link #takeOver}, and every commit checks its token. A
 * run drops the input that it has read back as cataloged. That is sound only if no earlier run, such as one on a
 * machine that was given up for dead, can add a row afterwards.
 */
public final class WriterFence {
    private static final Logger LOG = LoggerFactory.getLogger(WriterFence.class);
    private static final String WRITER = "weir.writer";

    /** So many starts in a row that catalog nothing may come at any pace. Further ones come {@link #REST} apart. */
    private static final int QUICK_STARTS = 20;

    private static final Duration REST = Duration.ofSeconds(30);

    private WriterFence() {}

    /**
     * Shuts out all earlier runs, and returns the new token. It also migrates older tables, and finishes a commit that
     * an earlier run left half done.
     */
    public static String takeOver(WeirCatalog catalog) {
        String token = UUID.randomUUID().toString();
        for (WeirTable which : WeirTable.values()) {
            Table table = catalog.load(which);
            requireClockNotBehind(table);
            // A REST catalog refuses a commit only if the snapshot has changed under it, so add an empty one.
            Transaction takeover = table.newTransaction();
            DataFiles.append(takeover.table(), List.of());
            takeover.updateProperties().set(WRITER, token).commit();
            takeover.commitTransaction();
        }
        catalog.migrate();
        for (LinkedCommit link : LinkedCommit.values()) {
            link.finish(guard(catalog.load(link.source), token), guard(catalog.load(link.target), token));
        }
        LOG.info("Took the catalog over. Only the writer {} can commit from now on", token);
        return token;
    }

    /**
     * How long the next takeover should wait. Each adds a snapshot to every table, and a job that fails again and again
     * does not live long enough to expire them.
     */
    public static Duration restBeforeTakeover(WeirCatalog catalog, Instant now) {
        List<Snapshot> last = Streams.stream(SnapshotUtil.currentAncestors(catalog.load(WeirTable.GRANULES)))
                .limit(QUICK_STARTS)
                .takeWhile(snapshot -> !snapshot.summary().containsKey(SnapshotSummary.ADDED_FILES_PROP))
                .toList();
        if (last.size() < QUICK_STARTS
                || ageOf(last.get(QUICK_STARTS - 1), now).compareTo(REST.multipliedBy(2L * QUICK_STARTS)) > 0) {
            return Duration.ZERO;
        }
        return Comparators.max(Duration.ZERO, REST.minus(ageOf(last.get(0), now)));
    }

    private static Duration ageOf(Snapshot snapshot, Instant now) {
        return Duration.between(Instant.ofEpochMilli(snapshot.timestampMillis()), now)
                .abs();
    }

    /** False for tables that were just made, restored or rebuilt. */
    public static boolean hasHadJob(Table table) {
        return table.properties().containsKey(WRITER);
    }

    /** Throws if a later run has taken the table over. */
    public static void check(Map<String, String> tableProperties, String token) {
        if (!token.equals(tableProperties.get(WRITER))) {
            throw new UnrecoverableException("Another Weir job has taken over this catalog; only one can write to it.");
        }
    }

    /** A REST catalog refuses a commit dated over a minute before the last one, in words that do not name the cause. */
    public static void requireClockNotBehind(Table table) {
        Instant last =
                Instant.ofEpochMilli(((BaseTable) table).operations().current().lastUpdatedMillis());
        checkState(
                Instant.now().isAfter(last.minus(Duration.ofMinutes(1))),
                "the system's clock is behind the catalog's last commit, of %s; nothing can be committed until it is set",
                last);
    }

    /** The same table, on which a commit succeeds only while {@code token} is the newest. */
    static Table guard(Table table, String token) {
        return guard(table, (base, next) -> check(base.properties(), token));
    }

    /** The same table, which takes one new snapshot only if nobody else has added one, and then further changes. */
    public static Table guardSnapshot(Table table) {
        long expected = AppendedFiles.headOf(table);
        return guard(
                table,
                (base, next) -> checkState(
                        headOf(next) == headOf(base) || headOf(base) == expected,
                        "%s was changed meanwhile",
                        table.name()));
    }

    private static long headOf(TableMetadata table) {
        return table.currentSnapshot() == null
                ? AppendedFiles.NONE
                : table.currentSnapshot().snapshotId();
    }

    /** The same table, on which each commit must first pass a check of the metadata before and after it. */
    public static Table guard(Table table, BiConsumer<TableMetadata, TableMetadata> check) {
        BaseTable base = (BaseTable) table;
        return new BaseTable(new Guarded(base.operations(), check), table.name(), base.reporter());
    }

    /**
     * A takeover since {@code base} makes the catalog refuse the commit, and each retry comes here with a new base; so
     * the check and the commit are one step.
     */
    private static final class Guarded extends ForwardingOperations {
        private final BiConsumer<TableMetadata, TableMetadata> check;

        Guarded(TableOperations operations, BiConsumer<TableMetadata, TableMetadata> check) {
            super(operations);
            this.check = check;
        }

        @Override
        public void commit(TableMetadata base, TableMetadata metadata) {
            check.accept(base, metadata);
            operations.commit(base, metadata);
        }
    }
}
