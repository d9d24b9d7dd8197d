package dev.weir.catalog.sql;

import com.google.common.io.Closer;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.weir.catalog.TableFormat;
import dev.weir.catalog.WeirCatalog;
import dev.weir.catalog.table.FilterRegistry;
import dev.weir.catalog.table.WeirTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Table;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Brings the published tables up to date, with the views' own SQL. The job calls it on a background thread, and so do
 * purges and recoveries. It works out only the granules that have changed, and rewrites only the files that hold them.
 * It keeps no state, since each table says what it was made from.
 */
public final class ViewPublisher {
    /** It shares its process with the job, so it takes one core and little memory. */
    public static final Map<String, String> MODEST = Map.of("threads", "1", "memory_limit", "400MB");

    private static final Logger LOG = LoggerFactory.getLogger(ViewPublisher.class);
    private static final int GRANULES_AT_ONCE = 50_000;

    private ViewPublisher() {}

    /** It is synchronized, since the call at the end of a run can overlap with the job's own. */
    public static synchronized void publish(WeirCatalog catalog) throws IOException {
        QuerySnapshots snapshots = new QuerySnapshots(catalog, Instant.now());
        if (snapshots.allPublished()) {
            return;
        }
        Path scratch = Files.createTempDirectory("weir-publish-");
        try (QueryDatabase database = new QueryDatabase(catalog, snapshots, MODEST);
                Connection sql = database.connect();
                Closer open = Closer.create()) {
            database.prepareFor("granules ledger requests");
            Instant nextExpiry = nextExpiry(sql);
            Optional<QuerySnapshots.Unpublished> unpublished = snapshots.unpublished();
            List<PublishedRewrite> rewrites = new ArrayList<>();
            for (PublishedView which : snapshots.views.published) {
                rewrites.add(open.register(
                        new PublishedRewrite(which, tableFor(which, catalog, snapshots), database, sql, scratch)));
            }
            // It is the first, and the only one whose rows are not those of granules.
            PublishedRewrite rejects = rewrites.remove(0);
            String keys = "SELECT " + SqlText.KEY + " FROM weir.granules";
            if (unpublished.isEmpty()) {
                database.prepareFor("open_rejects");
                SqlText.execute(sql, "CREATE TABLE changed.open_rejects AS FROM open_rejects");
            } else {
                var changes = new UnpublishedChanges(database, snapshots, unpublished.get());
                changes.keepOpenRejects();
                keys = changes.granules();
            }
            rejects.replaceIfOtherThan("changed.open_rejects");
            long changed = keepChanged(sql, keys);
            for (PublishedRewrite rewrite : rewrites) {
                if (unpublished.isEmpty()) {
                    rewrite.dropAll();
                } else if (changed > 0) {
                    rewrite.dropChanged();
                }
            }
            for (long from = 0; from < changed; from += GRANULES_AT_ONCE) {
                String batch = "(FROM changed.keys WHERE place > %d AND place <= %d)";
                GranuleScope.forPublishing(sql, snapshots.views, batch.formatted(from, from + GRANULES_AT_ONCE));
                for (PublishedRewrite rewrite : rewrites) {
                    rewrite.addView();
                }
            }
            PublishedBasis basis = PublishedBasis.of(snapshots, nextExpiry);
            rejects.commit(basis);
            rewrites.forEach(rewrite -> rewrite.commit(basis));
            if (changed > 0) {
                LOG.info("Published the views, in which {} granules have changed", changed);
            }
        } catch (SQLException e) {
            throw new IOException("cannot publish the views: " + e.getMessage(), e);
        } finally {
            MoreFiles.deleteRecursively(scratch, RecursiveDeleteOption.ALLOW_INSECURE);
        }
    }

    /** Returns the time from which snapshots must be kept, or else the next pass has to work out every granule. */
    public static Optional<Instant> needsSnapshotsFrom(WeirCatalog catalog) {
        ViewSet views =
                new ViewSet(FilterRegistry.in(catalog.load(WeirTable.GRANULES).properties()));
        return views.published.stream()
                .flatMap(which ->
                        catalog.find(which.identifier()).flatMap(table -> PublishedBasis.in(table, views)).stream())
                .map(PublishedBasis::at)
                .min(Comparator.naturalOrder());
    }

    /** Throws if another program made a table of that name. Weir's own hold only derived rows, and may be rewritten. */
    private static Table tableFor(PublishedView which, WeirCatalog catalog, QuerySnapshots snapshots) {
        Table table = snapshots.published.get(which.name());
        return table != null && PublishedBasis.in(table, snapshots.views).isPresent() && !TableFormat.isOlder(table)
                ? table
                : catalog.findOrCreate(which.identifier(), which.schema(), PartitionSpec.unpartitioned());
    }

    /** Oldest first, so that granules which will roll off together share a file. */
    private static long keepChanged(Connection sql, String keys) throws SQLException {
        SqlText.execute(sql, """
                CREATE TABLE changed.keys AS
                SELECT %1$s, row_number() OVER (ORDER BY min(written_at), granule_id) AS place
                FROM weir.granules SEMI JOIN (%2$s) USING (%1$s) GROUP BY %1$s
                """.formatted(SqlText.KEY, keys));
        return SqlText.numbers(sql, "SELECT count(*) FROM changed.keys").get(0);
    }

    private static Instant nextExpiry(Connection sql) throws SQLException {
        List<Long> millis = SqlText.numbers(sql, "SELECT epoch_ms(min(expires_at)) FROM weir.requests WHERE leased");
        return millis.isEmpty() ? Instant.MAX : Instant.ofEpochMilli(millis.get(0));
    }
}
