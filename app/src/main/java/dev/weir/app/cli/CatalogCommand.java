package dev.weir.app.cli;

import dev.weir.app.home.Deployment;
import dev.weir.app.home.Liveness;
import dev.weir.app.home.RunningWorkflow;
import dev.weir.app.operation.Requests;
import dev.weir.app.output.Json;
import dev.weir.app.output.Text;
import dev.weir.app.recovery.RequestDescriptions;
import dev.weir.app.sql.CatalogSql;
import dev.weir.catalog.WeirCatalog;
import dev.weir.catalog.file.Appends;
import dev.weir.catalog.sql.Database;
import dev.weir.catalog.table.WeirTable;
import dev.weir.job.workflow.WorkflowText;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Clock;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A command that reads the catalog, with or without a running job. */
abstract class CatalogCommand extends WeirCommand {
    @Option(names = "--json", description = "Print JSON.")
    boolean json;

    @Option(
            names = "--config",
            paramLabel = "FILE",
            description = "Use this workflow, not the one last run in the home.")
    private @Nullable Path config;

    final Clock clock = Clock.systemUTC();

    /** The ledger's snapshot when the command first got ready to write to it. */
    private @Nullable Long ledgerBefore;

    abstract void run(Deployment deployment, WeirCatalog catalog, CatalogSql sql) throws IOException, SQLException;

    /** The workflow that runs, beside the file as it is now. */
    final RunningWorkflow running(Deployment deployment, WeirCatalog catalog) throws IOException {
        return RunningWorkflow.read(deployment, config, catalog);
    }

    /** Only a home tells whether its job is running. */
    final boolean mayRunElsewhere() {
        return config != null;
    }

    final Liveness liveness(Deployment deployment, WeirCatalog catalog) throws IOException {
        return Liveness.read(deployment, catalog, mayRunElsewhere(), clock.instant());
    }

    final boolean jobIsStopped(Deployment deployment) throws IOException {
        return !mayRunElsewhere() && deployment.home().pulse().isEmpty();
    }

    /** After a request that only the job can carry out. */
    final void noteIfNoJob(Deployment deployment) throws IOException {
        if (jobIsStopped(deployment)) {
            note("No job is running in this home, so the request waits for the next weir run.");
        }
    }

    /** The one or the other, by {@code --json}. */
    final void print(Object result, String sentence) throws IOException {
        if (json) {
            Json.print(result, out());
        } else {
            out().println(Text.printable(sentence));
        }
    }

    final Requests requests(Deployment deployment, WeirCatalog catalog) {
        ledgerBefore = ledgerBefore != null ? ledgerBefore : Appends.headOf(catalog.load(WeirTable.LEDGER));
        return new Requests(catalog, deployment.workflow().site(), System.getProperty("user.name"), clock.instant());
    }

    @Override
    public Integer call() throws IOException, SQLException {
        Database.loadAhead();
        WorkflowText text = config != null ? WorkflowText.read(config) : home().requireLastWorkflow();
        Deployment deployment = Deployment.of(home(), text);
        try (WeirCatalog catalog = deployment.openCatalog();
                CatalogSql sql = CatalogSql.open(catalog)) {
            try {
                run(deployment, catalog, sql);
            } finally {
                // A request that came too late for some granules fails the command, and stands for the others.
                if (ledgerBefore != null && ledgerBefore != Appends.headOf(catalog.load(WeirTable.LEDGER))) {
                    RequestDescriptions.update(deployment, catalog, mayRunElsewhere(), clock)
                            .forEach(this::note);
                }
            }
        }
        return 0;
    }
}
