package dev.weir.catalog.backup;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Multimap;
import dev.weir.catalog.WeirCatalog;
import dev.weir.catalog.commit.IcebergWriter;
import dev.weir.catalog.sql.Database;
import dev.weir.catalog.sql.Publisher;
import dev.weir.catalog.table.WeirTable;
import dev.weir.model.granule.GranuleKey;
import dev.weir.model.ledger.Copy;
import dev.weir.model.ledger.EventType;
import dev.weir.model.ledger.LedgerEvent;
import dev.weir.model.store.BlobStore;
import dev.weir.model.store.SpoolLayout;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.Table;

/**
 * Brings a catalog that was got back into line with its spool, at the job's next start. The blobs that waited in a spool
 * which has gone are recorded as lost, so that their input refills them. Until that start, an operator can still put the
 * old spool back.
 */
public final class StoreReconciliation {
    private static final String DUE = "weir.reconciliation-due";
    private static final String WAITING = """
            SELECT collection, version, granule_id, revision, blob, spool_key, granules.site
            FROM backlog JOIN granules USING (collection, version, granule_id, revision)""";

    private StoreReconciliation() {}

    static void request(Table ledger) {
        ledger.updateProperties().set(DUE, "true").commit();
    }

    /** The caller has shut all earlier runs out. */
    public static void runIfDue(WeirCatalog catalog, BlobStore spool, String site, Instant now) throws IOException {
        if (!catalog.load(WeirTable.LEDGER).properties().containsKey(DUE)) {
            return;
        }
        List<LedgerEvent> losses = new ArrayList<>();
        missingFrom(spool, catalog).forEach((granule, copy) -> {
            for (EventType type : List.of(EventType.COPY_LOST, EventType.SPOOL_FREED)) {
                losses.add(LedgerEvent.ofCopy(
                        type,
                        granule,
                        copy,
                        spool.uriOf(copy.objectKey()),
                        null,
                        now,
                        "it was not in the spool after the catalog was got back"));
            }
        });
        IcebergWriter.request(catalog, losses, site, now);
        catalog.load(WeirTable.LEDGER).updateProperties().remove(DUE).commit();
    }

    /** The blobs that wait for their first tier, and that the spool neither has nor can make again. */
    private static Multimap<GranuleKey, Copy> missingFrom(BlobStore spool, WeirCatalog catalog) throws IOException {
        Set<String> there = new HashSet<>();
        spool.list(SpoolLayout.BLOBS, blob -> there.add(blob.key()));
        spool.list(SpoolLayout.RECIPES, recipe -> there.add(SpoolLayout.blobOfRecipe(recipe.key())));
        Set<String> sites = catalog.sites().keySet();
        Multimap<GranuleKey, Copy> missing = ArrayListMultimap.create();
        try (Database database = Database.open(catalog, Publisher.MODEST)) {
            database.prepareFor(WAITING);
            try (Connection sql = database.connect();
                    Statement query = sql.createStatement();
                    ResultSet rows = query.executeQuery(WAITING)) {
                while (rows.next()) {
                    String key = SpoolLayout.blob(rows.getString("spool_key"), rows.getString("blob"));
                    if (!there.contains(key) && !sites.contains(rows.getString("site"))) {
                        missing.put(
                                new GranuleKey(
                                        rows.getString("collection"),
                                        rows.getString("version"),
                                        rows.getString("granule_id"),
                                        rows.getInt("revision")),
                                new Copy(rows.getString("blob"), Copy.SPOOL, Copy.SPOOL, key));
                    }
                }
            }
        } catch (SQLException e) {
            throw new IOException("cannot read the backlog: " + e.getMessage(), e);
        }
        return missing;
    }
}
