package dev.weir.services.ship;

import com.google.common.base.Ascii;
import dev.weir.model.ledger.EventType;
import dev.weir.model.ledger.LedgerEvent;
import dev.weir.model.lifecycle.TransferOrder;
import dev.weir.model.workflow.TierSpec;
import dev.weir.model.workflow.Workflow;
import dev.weir.services.RequestFailure;
import dev.weir.services.operation.RequestWriter;
import dev.weir.services.queue.WaitReasons;
import dev.weir.services.sql.CatalogSql;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Reads from the ledger which disks were exported and which blobs wait for one, for {@code weir ship}. */
public final class ShipmentReader {
    /** The table that {@link #keepDue} fills, with an {@code item} and its {@code spool_key}. */
    static final String DUE = "due";

    /** A row of the view of shipments. */
    public record Disk(
            String diskId, String site, Instant exportedAt, String actor, long blobs, long sizeBytes, long arrived) {}

    private ShipmentReader() {}

    /** Newest first. */
    public static List<Disk> list(CatalogSql sql) throws SQLException {
        return sql.list(Disk.class, "FROM shipments ORDER BY exported_at DESC");
    }

    static LedgerEvent shipped(DiskExport.Item item, DiskExport.Label label, RequestWriter requests) {
        String diskId = label.diskId();
        return LedgerEvent.ofCopy(
                        EventType.SHIPPED,
                        item.key(),
                        item.copy(label.catalog()),
                        diskId,
                        null,
                        requests.now(),
                        "on disk " + diskId)
                .by(requests.actor());
    }

    /**
     * Finds the copies from the spool that the job's planner wants in a tier behind a link with {@code mode: ship}, and that are on no disk, or
     * whose latest disk is to go {@code again}. Returns how many, and leaves them in the queue's connection.
     */
    static long keepDue(Workflow workflow, CatalogSql whole, WaitReasons queue, List<String> again)
            throws SQLException {
        List<String> tiers = workflow.tiers().stream()
                .filter(tier -> workflow.ships(tier.link()))
                .map(TierSpec::name)
                .toList();
        if (tiers.isEmpty()) {
            throw RequestFailure.usage("No tier lies behind a link with mode: ship, so every blob takes the network.");
        }
        List<String> lost = new ArrayList<>();
        for (String id : again) {
            lost.add(find(whole, id));
        }
        queue.sql.keep(DUE, """
                WITH steps AS (FROM weir.ledger WHERE event IN ('stored', 'shipped')), spooled AS (
                  FROM (SELECT collection, version, granule_id, revision, blob, tier, priority AS urgency FROM queue ANTI JOIN sites USING (site) WHERE source IS NULL)
                  JOIN weir.blobs USING (collection, version, granule_id, revision, blob)
                  JOIN (SELECT collection, version, granule_id, revision, spool_key FROM weir.granules)
                    USING (collection, version, granule_id, revision))
                SELECT spool_key, struct_pack(number := row_number() OVER (ORDER BY priority, age, granule_id, blob), collection, version,
                    granule_id, revision, blob, kind, size_bytes, sha256, tier, priority, age, earlier_copies := coalesce(earlier, 0)) AS item
                FROM spooled
                LEFT JOIN (SELECT collection, version, granule_id, revision, blob, tier, count(DISTINCT order_id) AS earlier
                           FROM steps WHERE event = 'stored' GROUP BY ALL) USING (collection, version, granule_id, revision, blob, tier)
                ANTI JOIN (FROM (SELECT collection, version, granule_id, revision, blob, tier, order_id FROM steps
                                  WHERE event = 'shipped' GROUP BY ALL HAVING NOT list_contains(%s, arg_max(uri, event_time)))
                           ANTI JOIN (FROM steps WHERE event = 'stored') AS arrived
                               USING (collection, version, granule_id, revision, blob, tier, order_id)) AS on_its_way
                  USING (collection, version, granule_id, revision, blob, tier)
                WHERE list_contains(%s, tier) AND urgency <> %d
                """.formatted(listOf(lost), listOf(tiers), TransferOrder.THUMBNAIL));
        return queue.sql.count(DUE);
    }

    /** {@code id} may be the start of an id, if only one has it. */
    private static String find(CatalogSql sql, String id) throws SQLException {
        String start = Ascii.toLowerCase(id.strip()).replaceFirst("^weir-disk-", "");
        List<String> found = list(sql).stream()
                .map(Disk::diskId)
                .filter(each -> !start.isEmpty() && each.startsWith(start))
                .toList();
        if (found.isEmpty()) {
            throw RequestFailure.unknown("No disk has the id " + id + ". To list them: weir ship list");
        }
        if (found.size() > 1) {
            throw RequestFailure.usage("Several disks match " + id + ": " + String.join(", ", found) + ".");
        }
        return found.get(0);
    }

    private static String listOf(List<String> texts) {
        return "[" + CatalogSql.literals(texts.stream()) + "]::VARCHAR[]";
    }
}
