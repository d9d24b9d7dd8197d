package dev.weir.app.cli;

import static dev.weir.app.SatelliteRows.BY_AGE;
import static dev.weir.app.SatelliteRows.OLD;
import static dev.weir.app.SatelliteRows.ocean;
import static dev.weir.app.SatelliteRows.rain;
import static dev.weir.model.ledger.EventType.HELD;
import static dev.weir.model.ledger.EventType.ROLLED_OFF;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.app.SatelliteRows;
import dev.weir.app.Site;
import dev.weir.app.WithSite;
import dev.weir.catalog.WeirCatalog;
import dev.weir.services.home.Deployment;
import dev.weir.services.select.CollectionName;
import dev.weir.services.select.Selection;
import dev.weir.services.sql.CatalogSql;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class HoldCommandTest extends WithSite {
    private Deployment deployment;

    @BeforeEach
    void fill() throws IOException {
        SatelliteRows archive = new SatelliteRows();
        List.of(rain("a"), rain("a", 2), rain("it's"), rain("both"), ocean("both"), rain("gone"))
                .forEach(key -> archive.referenced(key, OLD));
        archive.events("x", rain("gone"), ROLLED_OFF);
        archive.events("first", rain("a"), HELD);
        archive.events("second", rain("a"), HELD);
        deployment = archive.commit(site, BY_AGE);
    }

    @Test
    void aHoldIsNotStackedAndUnholdEndsEveryOne() throws IOException {
        JsonNode placed = site.weir("hold", "a", "it's", "both", "--collection=rain___13", "--reason=a study", "--json")
                .json();

        assertThat(placed.toString()).contains("\"held\":2,\"already_held\":1,\"too_late_count\":0,\"too_late\":[]");
        assertThat(site.weir("unhold", "--where", "granule_id <> 'both' -- not that")
                        .out())
                .contains("on 2 granules.");
        assertThat(site.column("SELECT concat_ws(' ', collection, granule_id, hold_id, reason) FROM holds"))
                .containsExactly("rain both " + placed.get("hold_id").asText() + " a study");
    }

    @Test
    void oneWrongIdCommitsNothing() throws IOException {
        Site.Result result = site.weir("hold", "it's", "gone", "nope", "both");

        assertThat(result.exit()).isEqualTo(2);
        assertThat(result.err())
                .contains(
                        "both is in ocean/13 and rain/13",
                        "gone rolled off at 2021-01-01T00:14:30Z",
                        "No granule has the id nope");
        assertThat(site.count("live_granules WHERE held")).isEqualTo(1);
    }

    @Test
    void aConditionIsOneConditionThatMatches() throws IOException, SQLException {
        try (WeirCatalog catalog = deployment.openCatalog();
                CatalogSql sql = CatalogSql.open(catalog)) {
            for (String where : List.of(
                    "false) OR (true",
                    "true) --",
                    "true;",
                    "true; SELECT 1",
                    "true /*",
                    "true UNION SELECT 1",
                    "true LIMIT 1",
                    " ")) {
                assertThatThrownBy(() -> inOcean(where).resolve(sql))
                        .as(where)
                        .hasMessageContaining("takes one SQL condition");
            }
            assertThatThrownBy(() -> inOcean("grnule_id = 'a'").resolve(sql))
                    .hasMessageContainingAll("does not work on live_granules: Binder Error", "grnule_id");
            assertThatThrownBy(() -> inOcean("held").resolve(sql)).hasMessage("No live granule of ocean matches held");
            assertThat(inOcean("granule_id = ');--%s' OR true").resolve(sql)).isEqualTo(1);
        }
        assertThatThrownBy(() -> new Selection(List.of("a"), new CollectionName(""), "true"))
                .hasMessageContaining("either granule ids or --where");
    }

    private static Selection inOcean(String where) {
        return new Selection(List.of(), new CollectionName("ocean"), where);
    }
}
