package dev.weir.app.cli;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.weir.app.CommandFailure;
import dev.weir.app.home.Deployment;
import dev.weir.app.home.WorkflowAgreement;
import dev.weir.app.output.Json;
import dev.weir.app.output.Text;
import dev.weir.app.report.Status;
import dev.weir.app.report.StatusReader;
import dev.weir.app.report.StatusText;
import dev.weir.app.sql.CatalogSql;
import dev.weir.catalog.WeirCatalog;
import java.io.IOException;
import java.sql.SQLException;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "status",
        description = "Shows collections, tiers, links, operations and alarms, and whether the job is alive.")
final class StatusCommand extends CatalogCommand {
    /** The status, and after its keys whether the file says what runs. */
    record Shown(@JsonUnwrapped Status status, WorkflowAgreement workflow) {}

    @Option(names = "--check", description = "Exit with 1 if there is an alarm.")
    private boolean check;

    @Override
    void run(Deployment deployment, WeirCatalog catalog, CatalogSql sql) throws IOException, SQLException {
        Status status =
                new StatusReader(deployment.workflow(), sql, clock.instant()).read(liveness(deployment, catalog));
        WorkflowAgreement agreement = running(deployment, catalog).agreement();
        if (json) {
            Json.print(new Shown(status, agreement), out());
        } else {
            if (agreement.message() != null) {
                out().println("Workflow: " + Text.printable(agreement.message()));
            }
            StatusText.print(status, out());
        }
        if (check && !status.alarms().isEmpty()) {
            out().flush();
            throw CommandFailure.failed(Text.count(status.alarms().size(), "alarm") + ": "
                    + status.alarms().stream().map(Status.Alarm::kind).collect(Collectors.joining(", ")));
        }
    }
}
