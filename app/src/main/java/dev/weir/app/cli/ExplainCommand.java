package dev.weir.app.cli;

import dev.weir.app.home.Deployment;
import dev.weir.app.output.Json;
import dev.weir.app.report.Explainer;
import dev.weir.app.report.Explanation;
import dev.weir.app.sql.CatalogSql;
import dev.weir.catalog.WeirCatalog;
import java.io.IOException;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "explain", description = "Shows a granule's timeline, why it has its priority, and why it waits.")
final class ExplainCommand extends CatalogCommand {
    @Parameters(paramLabel = "GRANULE", description = "A granule id, or the start of one.")
    private String id = "";

    @Option(names = "--collection", paramLabel = "NAME[/VERSION]", description = "Where the id is ambiguous.")
    private @Nullable String collection;

    @Override
    void run(Deployment deployment, WeirCatalog catalog, CatalogSql sql) throws IOException, SQLException {
        boolean stopped = !mayRunElsewhere() && deployment.home().pulse().isEmpty();
        Explanation explanation = new Explainer(deployment.workflow(), sql, stopped).explain(id, collection);
        if (json) {
            Json.print(explanation, out());
        } else {
            explanation.print(out());
        }
    }
}
