package dev.weir.app.recovery;

import dev.weir.app.home.Deployment;
import dev.weir.app.home.Liveness;
import dev.weir.catalog.TableFormat;
import dev.weir.catalog.WeirCatalog;
import dev.weir.catalog.commit.WriterFence;
import dev.weir.catalog.table.WeirTable;
import dev.weir.job.Descriptions;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import org.apache.iceberg.Table;

/** Writes users' requests, such as holds, into the tiers' descriptions while there is no job to do so. */
public final class RequestDescriptions {
    private static final Duration PATIENCE = Duration.ofSeconds(15);

    private RequestDescriptions() {}

    /** Returns a sentence for each tier that is left behind. */
    public static List<String> update(
            Deployment deployment, WeirCatalog catalog, boolean jobMayRunElsewhere, Clock clock) throws IOException {
        Table ledger = catalog.load(WeirTable.LEDGER);
        // The tiers may still be those of an older release's job, or of the catalog that this one was restored from as
        // a trial.
        if (TableFormat.isOlder(ledger)
                || !WriterFence.hasHadJob(ledger)
                || Liveness.read(deployment, catalog, jobMayRunElsewhere, clock.instant())
                                .state()
                        == Liveness.State.RUNNING) {
            return List.of();
        }
        return Descriptions.of(deployment.workflow(), deployment.catalogSettings(), clock)
                .update(PATIENCE);
    }
}
