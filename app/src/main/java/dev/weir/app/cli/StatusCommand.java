package dev.weir.app.cli;

import dev.weir.app.home.Deployment;
import dev.weir.app.output.Json;
import dev.weir.app.report.Status;
import dev.weir.app.report.StatusReader;
import dev.weir.app.report.StatusText;
import dev.weir.app.sql.CatalogSql;
import dev.weir.catalog.WeirCatalog;
import java.io.IOException;
import java.sql.SQLException;
import picocli.CommandLine.Command;

@Command(
        name = "status",
        description = "Shows collections, tiers, links, operations and alarms, and whether the job is alive.")
final class StatusCommand extends CatalogCommand {
    @Override
    void run(Deployment deployment, WeirCatalog catalog, CatalogSql sql) throws IOException, SQLException {
        Status status = new StatusReader(deployment.workflow(), sql, clock.instant())
                .read(deployment.home().pulse(), mayRunElsewhere());
        if (json) {
            Json.print(status, out());
        } else {
            StatusText.print(status, out());
        }
    }
}
