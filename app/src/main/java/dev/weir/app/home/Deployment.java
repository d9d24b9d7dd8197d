package dev.weir.app.home;

import dev.weir.catalog.CatalogSettings;
import dev.weir.app.CommandFailure;
import java.nio.file.Files;
import java.io.IOException;
import dev.weir.catalog.WeirCatalog;
import dev.weir.model.workflow.Workflow;

/** A workflow, and the home that its defaults lie in. */
public record Deployment(Home home, Workflow workflow) {
    public static Deployment of(Home home, WorkflowText text) {
        return new Deployment(home, WorkflowLoader.load(text, home.root(), System.getenv()));
    }

    public CatalogSettings catalogSettings() {
        return CatalogSettings.of(workflow.catalog(), home.root());
    }

    /** Opens a catalog that a run has made. */
    public WeirCatalog openCatalog() throws IOException {
        boolean inHome = workflow.catalog().isEmpty();
        if (!inHome || Files.exists(home.root().resolve(CatalogSettings.SQLITE_FILE))) {
            WeirCatalog catalog = WeirCatalog.open(catalogSettings());
            if (catalog.hasTables()) {
                catalog.checkNotMoved();
                return catalog;
            }
            catalog.close();
        }
        throw CommandFailure.failed(
                (inHome ? "The home " + home.root() : "The catalog") + " has no tables yet. Start with: weir run");
    }
}
