package dev.weir.app.cli;

import dev.weir.app.home.Deployment;
import dev.weir.app.operation.Holds;
import dev.weir.app.output.Json;
import dev.weir.app.output.Text;
import dev.weir.app.sql.CatalogSql;
import dev.weir.catalog.WeirCatalog;
import java.io.IOException;
import java.sql.SQLException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "unhold", description = "Ends the holds on granules, so that the rules apply to them again.")
final class UnholdCommand extends CatalogCommand {
    @Mixin
    private SelectionOptions granules = new SelectionOptions();

    @Override
    void run(Deployment deployment, WeirCatalog catalog, CatalogSql sql) throws IOException, SQLException {
        Holds.Released released = new Holds(sql, requests(deployment, catalog)).unhold(granules.selection());
        if (json) {
            Json.print(released, out());
        } else {
            out().println("Ended the holds on " + Text.count(released.released(), "granule")
                    + (released.notHeld() == 0
                            ? "."
                            : "; " + Text.count(released.notHeld(), "granule") + " had none."));
        }
    }
}
