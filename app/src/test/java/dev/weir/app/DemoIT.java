package dev.weir.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import dev.weir.testing.Folders;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The demo, and what PyIceberg and the notebooks make of its catalog. */
class DemoIT {
    private static Site site;
    private static Site.Result demo;

    @BeforeAll
    static void runTheDemo(@TempDir Path root) throws Exception {
        site = new Site(root);
        demo = site.startInProcess("demo").finish();
        assertThat(demo.exit()).as(demo.err()).isZero();
    }

    @AfterAll
    static void close() throws InterruptedException {
        site.close();
    }

    @Test
    void findsItsPeopleAndShowsASatellitesLagAndRolloff() throws Exception {
        assertThat(demo.err()).contains("made-up footage");
        assertThat(demo.out()).contains("14 granules cataloged", "1 rejected", "weir console");
        assertThat(
                        site.column(
                                "SELECT camera || ' ' || second(begin_time) FROM live_granules WHERE tier = 'hot' AND camera IS NOT NULL ORDER BY 1"))
                .containsExactly("door 10", "door 40");
        assertThat(Audit.storedFrames(site))
                .hasSize(240)
                .isSubsetOf(Audit.describe(Folders.filesIn(site.home.resolve("demo/footage"))));
        assertThat(site.column("SELECT DISTINCT collection || ' ' || status FROM operations"))
                .containsExactlyInAnyOrder("made_up_rain succeeded", "made_up_quicklook waiting");
        assertThat(site.weir("freshness").out())
                .contains(
                        "made_up_cameras/1: healthy",
                        "made_up_rain/1: slow_distributor",
                        "made_up_quicklook/1: healthy");
        assertThat(site.weir("status", "--check").exit()).isZero();
    }

    @Test
    void staysOutOfAHomeWithOtherData(@TempDir Path root) throws Exception {
        try (Site other = new Site(root)) {
            FilledCatalog.fill(other, "", List.of());

            Site.Result refused = other.weir("demo");

            assertThat(refused.exit()).isEqualTo(1);
            assertThat(refused.err()).contains("holds other data", "--home");
            assertThat(other.count("granules")).isZero();
        }
    }

    @Test
    void pyIcebergReadsTheSameRows() throws Exception {
        List<String> tables =
                List.of("granules", "detections", "ledger", "rejects", "live_granules", "copies", "open_rejects");

        JsonNode read = PythonScripts.readTables(site, tables);

        for (String table : tables) {
            // In SQL, detections has only those that count, and lacks result_id.
            String whole = table.equals("detections") ? "detection_history" : table;
            assertThat(Lists.newArrayList(read.get(table)))
                    .as(table)
                    .isNotEmpty()
                    .containsExactlyInAnyOrderElementsOf(site.sql("FROM " + whole));
        }
    }

    @Test
    void theNotebooksPlotAndAgreeWithWeir() throws Exception {
        String best = "(SELECT arg_max(granule_id, human_percent) FROM live_granules)";

        JsonNode shown = PythonScripts.runNotebooks(site, "lag", "people", "storage");

        assertThat(shown.fieldNames()).toIterable().containsExactly("lag", "people", "storage");
        assertThat(shown)
                .allSatisfy(
                        notebook -> assertThat(notebook.get("plots").asInt()).isGreaterThan(1));
        assertThat(shown.at("/people/text").asText().lines())
                .contains("Chunks with people: 2")
                .containsAll(site.column(
                        "SELECT concat_ws(' ', 'Verified:', granule_id, sha256) FROM copies WHERE blob = 'frames.tar' AND granule_id = "
                                + best));
        assertThat(shown.at("/lag/text").asText().lines())
                .contains("Medians that agree with weir freshness: 21 of 21")
                .containsAll(site.column(
                        "SELECT format('Median made_up_rain/1 {}: {:.3f} s', stage, median_hours * 3600) FROM freshness"
                                + " WHERE collection = 'made_up_rain' AND stage IN ('production', 'publication')"));
        assertThat(shown.at("/storage/text").asText().lines())
                .contains("Waiting to roll off: " + site.count("operation_granules WHERE outcome = 'undecided'")
                        + " granules")
                .containsAll(
                        site.column(
                                "SELECT format('Tier {}: {} copies, {} bytes', tier, count(*), sum(size_bytes)::BIGINT) FROM copies GROUP BY tier"));
    }
}
