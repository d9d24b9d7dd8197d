package dev.weir.app.operation;

import static dev.weir.app.Archive.BY_AGE;
import static dev.weir.app.Archive.OLD;
import static dev.weir.app.Archive.THEN;
import static dev.weir.app.Archive.rain;
import static dev.weir.model.ledger.EventType.DELETION_ORDERED;
import static dev.weir.model.ledger.EventType.IDENTIFIED;
import static dev.weir.model.ledger.EventType.ROLLED_OFF;
import static dev.weir.model.ledger.EventType.ROLLOFF_WAITING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.app.Archive;
import dev.weir.app.Site;
import dev.weir.app.WithSite;
import dev.weir.app.home.Deployment;
import dev.weir.app.select.CollectionName;
import dev.weir.app.select.Selection;
import dev.weir.app.sql.CatalogSql;
import dev.weir.catalog.WeirCatalog;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The job commits between a command's first look and its request. */
class RaceTest extends WithSite {
    @Test
    void aHoldOrCancelThatFollowsTheOrderToDeleteSaysSo() throws IOException, SQLException {
        Archive archive = new Archive();
        List.of("gone", "open", "safe").forEach(id -> archive.referenced(rain(id), OLD));
        archive.execution("x", THEN, ROLLOFF_WAITING);
        archive.events("x", rain("gone"), IDENTIFIED);
        archive.events("x", rain("open"), IDENTIFIED);
        Deployment deployment = archive.commit(site, BY_AGE);
        try (WeirCatalog catalog = deployment.openCatalog();
                CatalogSql holding = CatalogSql.open(catalog);
                CatalogSql cancelling = CatalogSql.open(catalog)) {
            archive.execution("x", THEN, DELETION_ORDERED);
            archive.events("x", rain("gone"), ROLLED_OFF);
            archive.commit(site, BY_AGE);
            Requests requests = new Requests(catalog, "local", "ann", THEN);

            Selection all = new Selection(List.of(), new CollectionName(""), "NOT held");
            assertThat(new Holds(holding, requests).hold(all, null).tooLate())
                    .containsExactly(
                            new Late("rain", "13", "gone", "x", true), new Late("rain", "13", "open", "x", false));
            assertThat(new Executions(deployment.workflow(), cancelling, requests)
                            .cancel("x")
                            .mayBeTooLate())
                    .isTrue();
        }

        Site.Result again = site.weir("hold", "open");
        assertThat(again.exit()).isEqualTo(1);
        assertThat(again.out()).contains("open", "may still roll off");
        assertThat(again.err()).contains("too late, or may have, for 1 granule");
    }
}
