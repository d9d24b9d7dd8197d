package dev.weir.app.operation;

import com.google.common.collect.Iterables;
import dev.weir.app.select.Selection;
import dev.weir.app.sql.CatalogSql;
import dev.weir.model.granule.GranuleKey;
import dev.weir.model.ledger.EventType;
import dev.weir.model.ledger.Terms;
import dev.weir.model.workflow.Workflow;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.UUID;

/** Asks for granules in the first tier, under a lease. */
public final class Populates {
    /**
     * What {@link #populate} asked for. The iterables read from the catalog as they are gone through.
     *
     * @param operationId also names the lease
     * @param referenced selected, but left out
     */
    public record Requested(
            String operationId,
            String tier,
            long granules,
            long sizeBytes,
            long leaseMillis,
            long referencedCount,
            Iterable<Referenced> referenced,
            long tooLateCount,
            Iterable<Late> tooLate) {}

    private record Size(long bytes) {}

    private final Workflow workflow;
    private final CatalogSql sql;
    private final Requests requests;

    public Populates(Workflow workflow, CatalogSql sql, Requests requests) {
        this.workflow = workflow;
        this.sql = sql;
        this.requests = requests;
    }

    public Requested populate(Selection selection, Duration lease) throws IOException, SQLException {
        Leases.checkLength(lease);
        WithBlobs chosen = WithBlobs.of(selection, sql);
        String id = UUID.randomUUID().toString();
        Terms terms = new Terms(workflow.firstTier().name(), lease.toMillis(), null);
        long bytes = sql.list(Size.class, """
                SELECT coalesce(sum(size_bytes), 0) AS bytes
                FROM blobs SEMI JOIN %s USING (collection, version, granule_id, revision) WHERE kind = 'primary'
                """.formatted(Selection.TABLE)).get(0).bytes();
        requests.commit(Iterables.transform(
                sql.stream(GranuleKey.class, "FROM " + Selection.TABLE),
                granule -> requests.about(granule, EventType.POPULATE_REQUESTED, id, null)
                        .on(terms)));
        long late = Late.find(sql);
        return new Requested(
                id,
                terms.tier(),
                chosen.count(),
                bytes,
                terms.leaseMillis(),
                chosen.referencedCount(),
                chosen.referenced(),
                late,
                Late.found(sql));
    }
}
