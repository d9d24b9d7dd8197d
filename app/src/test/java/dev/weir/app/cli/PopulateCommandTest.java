package dev.weir.app.cli;

import static dev.weir.app.SatelliteRows.BY_AGE;
import static dev.weir.app.SatelliteRows.OLD;
import static dev.weir.app.SatelliteRows.THEN;
import static dev.weir.app.SatelliteRows.rain;
import static dev.weir.model.ledger.EventType.DELETION_ORDERED;
import static dev.weir.model.ledger.EventType.IDENTIFIED;
import static dev.weir.model.ledger.EventType.POPULATE_REQUESTED;
import static dev.weir.model.ledger.EventType.REQUEST_FAILED;
import static dev.weir.model.ledger.EventType.REQUEST_FULFILLED;
import static dev.weir.model.ledger.EventType.REQUEST_STARTED;
import static dev.weir.model.ledger.EventType.RESTORE_REQUESTED;
import static dev.weir.model.ledger.EventType.STORED;
import static dev.weir.model.ledger.EventType.TRANSFER_FAILED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.app.SatelliteRows;
import dev.weir.app.Site;
import dev.weir.app.WithSite;
import dev.weir.catalog.WeirCatalog;
import dev.weir.model.granule.BlobKind;
import dev.weir.model.ledger.Copy;
import dev.weir.model.ledger.EventType;
import dev.weir.model.ledger.LedgerEvent;
import dev.weir.services.home.Deployment;
import dev.weir.services.operation.RequestWriter;
import dev.weir.storage.folder.FolderStore;
import dev.weir.testing.Folders;
import dev.weir.testing.Samples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class PopulateCommandTest extends WithSite {
    private final SatelliteRows archive = new SatelliteRows();

    @Test
    void aLeaseIsAskedForExtendedAndReleased() throws IOException {
        archive.stored(rain("a"), "cold");
        archive.referenced(rain("afar"), OLD);
        archive.commit(site, "");

        assertThat(site.weir("populate", "afar").err()).contains("Only referenced granules", "afar: ");
        assertThat(site.weir("populate", "a", "--lease=0s").err()).contains("must be longer than 0s");
        Site.Result asked = site.weir("populate", "a", "afar", "--lease=2h", "--json");
        String id = asked.json().get("operation_id").asText();
        assertThat(asked.err()).contains("Left out 1 referenced granule", "No job is running");
        assertThat(site.weir("lease", "extend", id.substring(0, 6), "--by=1d", "--json")
                        .json()
                        .toString())
                .contains("\"granules\":1,\"size_bytes\":3,\"expires_at\":null,\"status\":\"pending\"");
        assertThat(site.weir("operations", "cancel", id).out()).contains("Released the lease " + id + " on 1 granule");
        assertThat(site.weir("lease", "extend", id, "--by=1d").err())
                .contains("was released", "populate its granules again");
        assertThat(
                        site.column(
                                "SELECT concat_ws(' ', status, r.tier, lease_millis // 3600000) FROM operations JOIN requests AS r USING (operation_id)"))
                .containsExactly("cancelled hot 26");
    }

    @Test
    void anOperationSaysHowFarItIsAndWhyItWaits() throws IOException {
        for (String id : List.of("new", "frozen", "erring", "failed", "done")) {
            archive.stored(rain(id), "cold");
            archive.ask(POPULATE_REQUESTED, id, rain(id), "hot", THEN);
        }
        List.of("frozen", "erring").forEach(id -> {
            archive.events(id, rain(id), REQUEST_STARTED);
            archive.copy(RESTORE_REQUESTED, rain(id), "cold", THEN.plusSeconds(1));
        });
        archive.copy(TRANSFER_FAILED, rain("erring"), "hot", THEN.plusSeconds(2));
        archive.events("failed", rain("failed"), REQUEST_FAILED);
        archive.ask(EventType.DEMOTION_ORDERED, "", rain("done"), "cold", THEN);
        archive.copy(STORED, rain("done"), "hot", THEN);
        archive.events("done", rain("done"), REQUEST_FULFILLED);
        archive.commit(site, "");

        assertThat(site.column("""
                SELECT concat_ws(' | ', operation_id, o.status, l.status, reason, year(lease_expires_at))
                FROM operations AS o JOIN leases AS l ON lease_id = operation_id
                LEFT JOIN copies ON granule_id = operation_id AND lease_expires_at = expires_at
                """))
                .containsExactlyInAnyOrder(
                        "new | waiting | pending | 0 of 1 in hot",
                        "frozen | waiting | pending | it waits for a restore from an archive class",
                        "erring | running | pending | for a test",
                        "failed | failed | expired | failed: REQUEST_FAILED",
                        "done | succeeded | active | 1 of 1 in hot | 2120");
        assertThat(site.weir("explain", "frozen").out())
                .contains("Leased in hot by ann", "to come from cold", "is unfinished: it waits for a restore");
        assertThat(site.weir("operations", "frozen").out())
                .contains("1 requested, 0 fulfilled", "populate_requested", "restoring");
    }

    @Test
    void aPopulateThatFollowsTheOrderToDeleteSaysSo() throws IOException {
        archive.stored(rain("a"), "cold");
        archive.execution("x", THEN, DELETION_ORDERED);
        archive.events("x", rain("a"), IDENTIFIED);
        archive.commit(site, BY_AGE);

        Site.Result result = site.weir("populate", "a");

        assertThat(result.exit()).isEqualTo(1);
        assertThat(result.err()).contains("a may still roll off, by operation x", "came too late, or may have");
    }

    @Test
    void toWaitsForTheJobAndGivesBackWhatArrivedThoughAnotherFailed() throws Exception {
        archive.granule(
                SatelliteRows.notice(rain("a")), 1, OLD, List.of(Samples.blob("a", "data.nc", BlobKind.PRIMARY)));
        archive.stored(rain("b"), "cold");
        Deployment deployment = archive.commit(site, "");
        Path folder = site.root.resolve("out");

        CompletableFuture<Site.Result> waiting =
                CompletableFuture.supplyAsync(() -> site.weir("populate", "a", "b", "--to", folder.toString()));
        await().atMost(Site.PATIENCE).until(() -> Files.exists(folder) || waiting.isDone());
        String id = site.column("SELECT lease_id FROM leases").get(0);
        Path hot = Path.of(deployment.workflow().firstTier().uri());
        FolderStore.create(hot);
        Files.write(hot.resolve("a"), Samples.content("a", "data.nc"));
        // Without the home's lock, which the waiting command tries from this same process.
        try (WeirCatalog catalog = deployment.openCatalog()) {
            new RequestWriter(catalog, "local", "weir", THEN)
                    .commit(List.of(
                            Samples.event(STORED, rain("a"), new Copy("data.nc", "hot", "copy1", "a"), THEN),
                            LedgerEvent.ofGranule(REQUEST_FULFILLED, id, rain("a"), "weir", THEN, null),
                            LedgerEvent.ofGranule(REQUEST_FAILED, id, rain("b"), "weir", THEN, "no copy")));
        }

        Site.Result result = waiting.get(Site.PATIENCE.toSeconds(), TimeUnit.SECONDS);
        assertThat(result.exit()).isEqualTo(1);
        assertThat(result.out()).as(result.err()).contains(id, "Gave back 1 file");
        assertThat(result.err()).contains("1 of 2 granules in hot, 9 B of 12 B", "failed: b: no copy");
        assertThat(Folders.filesIn(folder)).containsExactly(folder.resolve("a/data.nc"));
        assertThat(folder.resolve("a/data.nc")).hasContent("a/data.nc");
    }
}
