package dev.weir.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.model.granule.Reprocessing;
import dev.weir.testing.Folders;
import dev.weir.testing.Prerequisites;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A better model, run over stored footage. */
class ReprocessIT extends WithSite {
    private static final String DETECTIONS =
            "SELECT granule_id, frame, frame_time, label, confidence, x, y, width, height FROM detections ORDER BY ALL";
    private static final String SUMMARIES = "SELECT granule_id, counts, human_percent FROM live_granules ORDER BY 1";

    @Test
    void theSampleInColdGetsTheDetectionsOfAFreshRunThoughTheJobIsKilledMidway(@TempDir Path other) throws Exception {
        String yolox =
                "model: {path: '" + Prerequisites.sampleData("cameras/models/yolox_nano.onnx") + "', layout: yolox}";
        site.runOnce(workflow(site, ""));
        site.weir("move", "--where", "tier = 'hot'", "--to", "cold", "--json").json();
        site.runOnce(workflow(site, yolox));
        List<JsonNode> builtIn = site.sql(DETECTIONS);
        String uploads = "SELECT uri FROM ledger WHERE event = 'stored' AND blob = 'frames.tar' ORDER BY 1";
        List<String> uploaded = site.column(uploads);
        assertThat(site.count("live_granules WHERE tier = 'cold'")).isEqualTo(18);

        String operation = site.weir("reprocess", "--stale", "--json")
                .json()
                .get("operation_id")
                .asText();
        Path pause = Files.createFile(site.root.resolve("pause"));
        Site.Running killed = site.start("run", workflow(site, yolox, filtersThatPauseHalfway()), "--cores", "1");
        killed.until(() -> Folders.filesIn(site.home.resolve("tiers")).stream()
                .anyMatch(file -> file.toString().contains(Reprocessing.ID_PREFIX)));
        killed.killDashNine();
        Files.delete(pause);
        assertThat(site.count("ledger WHERE event = 'reprocessed'")).isBetween(1L, 9L);
        site.runOnce(workflow(site, yolox));

        try (Site fresh = new Site(other)) {
            fresh.runOnce(workflow(fresh, yolox));
            assertThat(site.sql(DETECTIONS)).isNotEqualTo(builtIn).isEqualTo(fresh.sql(DETECTIONS));
            assertThat(site.sql(SUMMARIES)).isEqualTo(fresh.sql(SUMMARIES));
        }
        assertThat(site.column("SELECT status FROM operations WHERE operation_id = '" + operation + "'"))
                .containsExactly("succeeded");
        assertThat(site.count("ledger WHERE event = 'reprocessed'")).isEqualTo(18);
        assertThat(site.count("detection_history") - site.count("detections")).isEqualTo(builtIn.size());
        assertThat(site.column(uploads)).isEqualTo(uploaded);
        Audit.copiesMatchTheCatalog(site);
        assertThat(Folders.filesIn(site.home.resolve("spool/blobs"))).isEmpty();
        assertThat(site.weir("reprocess", "--stale").out()).contains("Nothing is stale among 18 granules");
    }

    /** The default filters, and one that holds the tenth granule while the file {@code pause} exists, so no kill is late. */
    private String filtersThatPauseHalfway() throws IOException {
        Files.writeString(site.root.resolve("halfway.py"), """
            import itertools, os, time, weir
            calls = itertools.count(1)

            @weir.filter()
            def halfway(granule, out):
                if next(calls) == 10:
                    while os.path.exists("pause"):
                        time.sleep(0.05)
            """);
        return """
            filters: [
              {id: object_detector, uses: object_detector},
              {id: human_detector, uses: human_detector, after: [object_detector]},
              {id: thumbnail, uses: thumbnail, after: [object_detector]},
              {id: halfway, python: "./halfway.py:halfway", interpreter: '%s', after: [thumbnail], timeout: 10m}]
            """.formatted(Prerequisites.program("python"));
    }

    private static String workflow(Site site, String model) throws IOException {
        return workflow(site, model, "");
    }

    private static String workflow(Site site, String model, String filters) throws IOException {
        return Files.writeString(
                        site.root.resolve("weir.yaml"),
                        "collections: [{name: gate, source: {folder: '%s'}, camera: {timezone: UTC, %s}, %s}]"
                                .formatted(Prerequisites.sampleData("cameras/frames"), model, filters))
                .toString();
    }
}
