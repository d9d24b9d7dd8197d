package dev.weir.app.recovery;

import dev.weir.app.home.Deployment;
import dev.weir.app.home.Liveness;
import dev.weir.catalog.TableFormat;
import dev.weir.catalog.WeirCatalog;
import dev.weir.catalog.table.WeirTable;
import dev.weir.job.Descriptions;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.List;

/** Writes users' requests, such as holds, into the tiers' descriptions while there is no job to do so. */
public final class RequestDescriptions {
    private static final Duration PATIENCE = Duration.ofSeconds(15);

    private RequestDescriptions() {}

    /** Returns a sentence for each tier that is left behind. */
    public static List<String> update(
            Deployment deployment, WeirCatalog catalog, boolean jobMayRunElsewhere, Clock clock) throws IOException {
        // The job of an older release may yet be running on such tables.
        if (TableFormat.isOlder(catalog.load(WeirTable.LEDGER))
                || Liveness.read(deployment, catalog, jobMayRunElsewhere, clock.instant())
                                .state()
                        == Liveness.State.RUNNING) {
            return List.of();
        }
        return Descriptions.of(deployment.workflow(), deployment.catalogSettings(), clock)
                .update(PATIENCE);
    }
}
