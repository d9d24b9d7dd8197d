package dev.weir.app.cli;

import dev.weir.app.CommandFailure;
import dev.weir.app.home.Deployment;
import dev.weir.app.recovery.BackupPlace;
import dev.weir.app.sql.CatalogSql;
import dev.weir.catalog.WeirCatalog;
import dev.weir.catalog.backup.Backup;
import dev.weir.model.store.BlobStore;
import dev.weir.model.store.Failures;
import dev.weir.model.units.Sizes;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "backup",
        description = "Copies the catalog as of one moment, also while the job runs. Only what DEST lacks is copied.")
final class BackupCommand extends CatalogCommand {
    @Parameters(paramLabel = "DEST", description = "A folder, or s3://BUCKET/PREFIX.")
    private String destination = "";

    @Override
    void run(Deployment deployment, WeirCatalog catalog, CatalogSql sql) throws IOException {
        BackupPlace place = new BackupPlace(destination, deployment.workflow());
        Backup backup;
        try (BlobStore store = place.openToWrite()) {
            backup = Backup.write(catalog, deployment.workflow().site(), store, clock);
        } catch (IOException failure) {
            throw CommandFailure.failed("Cannot back up to " + place + ": " + Failures.describe(failure));
        }
        print(
                backup,
                "Backed up " + RecoveryCommand.rowsIn(backup.rows()) + " to " + place + ": "
                        + Sizes.format(backup.sizeBytes()) + ", of which " + Sizes.format(backup.copiedBytes())
                        + " is new. It holds the catalog only, and no blobs.");
    }
}
