package dev.weir.app.cli;

import dev.weir.app.CommandFailure;
import dev.weir.app.home.Deployment;
import dev.weir.app.operation.Moves;
import dev.weir.app.operation.Watch;
import dev.weir.app.output.Json;
import dev.weir.app.output.Text;
import dev.weir.app.sql.CatalogSql;
import dev.weir.catalog.WeirCatalog;
import java.io.IOException;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "move", description = "Moves granules to a tier, where they stay until they are released.")
final class MoveCommand extends TransferCommand {
    @Option(names = "--to", paramLabel = "TIER", description = "A tier of the workflow.")
    private @Nullable String to;

    @Option(names = "--release", description = "Let the tiers' policies apply to them again, from where they are.")
    private boolean release;

    @Override
    void run(Deployment deployment, WeirCatalog catalog, CatalogSql sql) throws IOException, SQLException {
        if (release == (to != null) || (release && waits)) {
            throw CommandFailure.usage("Give either --to TIER, with or without --wait, or --release.");
        }
        Moves moves = new Moves(deployment.workflow(), sql, requests(deployment, catalog));
        if (to == null) {
            released(moves.release(granules.selection()), deployment);
            return;
        }
        Moves.Requested requested = moves.move(granules.selection(), to);
        announce("Asked to move " + Text.count(requested.granules(), "granule") + " to " + to + ", as operation "
                + requested.operationId() + ".");
        noteReferenced(requested.referenced(), requested.referencedCount());
        if (requested.keptForNow() > 0) {
            note("A hold or lease keeps the old copy of " + Text.count(requested.keptForNow(), "granule")
                    + " until it ends. The move does not wait for that.");
        }
        if (waits) {
            Watch watch = new Watch(deployment.workflow(), catalog, sql);
            conclude(
                    requested,
                    watch.untilEnded(requested.operationId(), (progress, changed) -> show(progress, deployment)),
                    null);
            return;
        }
        if (json) {
            Json.print(requested, out());
        }
        noteIfNoJob(deployment);
    }

    private void released(Moves.Released released, Deployment deployment) throws IOException {
        if (json) {
            Json.print(released, out());
        } else {
            out().println("Released " + Text.count(released.released(), "granule")
                    + (released.notPinned() == 0
                            ? "."
                            : "; " + Text.count(released.notPinned(), "granule") + " had no move to release."));
        }
        if (released.released() > 0) {
            noteIfNoJob(deployment);
        }
    }
}
