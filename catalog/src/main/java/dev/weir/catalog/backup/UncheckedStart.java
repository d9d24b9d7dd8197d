package dev.weir.catalog.backup;

import dev.weir.catalog.WeirCatalog;
import dev.weir.catalog.commit.IcebergWriter;
import dev.weir.catalog.table.WeirTable;
import dev.weir.model.ledger.DeletionPause;
import dev.weir.model.ledger.LedgerEvent;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.apache.iceberg.Table;

/**
 * The pause of deletions of a job that has started while no described tier answered. It cannot know whether its catalog
 * was put back from a copy that lacks a hold. The pause ends by itself once a tier has shown that it was not.
 */
final class UncheckedStart {
    /** Holds the id of the pause while that may stand. */
    private static final String PROPERTY = "weir.unchecked-start";

    private UncheckedStart() {}

    /** The property comes first, so that no crash leaves a pause that nothing would end. */
    static void pause(WeirCatalog catalog, String site, Instant now) throws IOException {
        // An operator may have ended an earlier one, or a crash may have kept it from beginning.
        end(catalog, site, now, "the job has started again");
        DeletionPause pause = new DeletionPause(
                DeletionPause.Cause.RECOVERY, UUID.randomUUID().toString());
        catalog.load(WeirTable.LEDGER)
                .updateProperties()
                .set(PROPERTY, pause.id())
                .commit();
        String reason =
                "no tier has answered since the job started, so nothing shows that the catalog is current. This ends"
                        + " by itself when one does";
        IcebergWriter.request(catalog, List.of(pause.begun(now, reason)), site, now);
    }

    /** Does nothing if there is no such pause. */
    static void end(WeirCatalog catalog, String site, Instant now, String reason) throws IOException {
        Table ledger = catalog.load(WeirTable.LEDGER);
        String id = ledger.properties().get(PROPERTY);
        if (id != null) {
            LedgerEvent ended = new DeletionPause(DeletionPause.Cause.RECOVERY, id).ended(now, reason);
            IcebergWriter.request(catalog, List.of(ended), site, now);
            ledger.updateProperties().remove(PROPERTY).commit();
        }
    }
}
