package dev.weir.app;

import dev.weir.model.catalog.CatalogRow;
import dev.weir.model.catalog.CatalogWriter;
import java.time.Clock;
import dev.weir.app.home.Deployment;
import dev.weir.app.home.Home;
import dev.weir.app.home.HomeLock;
import java.io.IOException;
import dev.weir.catalog.commit.IcebergWriter;
import java.util.List;
import java.nio.file.Path;
import dev.weir.catalog.WeirCatalog;
import dev.weir.job.workflow.WorkflowText;
import dev.weir.catalog.commit.WriterFence;

/** Puts rows into a site's catalog with no job. */
public final class FilledCatalog {
    private FilledCatalog() {}

    public static void fill(Site site, String workflowHead, List<CatalogRow> rows) throws IOException {
        Home home = new Home(site.home);
        WorkflowText text = WorkflowText.read(Path.of(site.workflow(workflowHead, "")));
        Deployment deployment = Deployment.of(home, text);
        try (HomeLock lock = HomeLock.acquire(home);
                WeirCatalog catalog = WeirCatalog.open(deployment.catalogSettings())) {
            home.remember(text, deployment.workflow().spool().uri());
            catalog.createTables();
            String token = WriterFence.takeOver(catalog);
            try (CatalogWriter writer = new IcebergWriter(deployment.catalogSettings(), "local", token, Clock.systemUTC())) {
                writer.commit(rows);
            }
        }
    }
}
