package dev.weir.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import com.google.common.io.Resources;
import dev.weir.app.output.Json;
import dev.weir.catalog.table.WeirTable;
import dev.weir.testing.Prerequisites;
import dev.weir.testing.Samples;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The demo, and another engine's view of its catalog. */
class DemoIT extends WithSite {
    @Test
    void drawsFootageAndFindsItsPeople() throws Exception {
        Site.Result demo = site.start("demo").finish();

        assertThat(demo.exit()).as(demo.err()).isZero();
        assertThat(demo.err()).contains("made-up footage");
        assertThat(demo.out()).contains("12 granules cataloged", "weir explain door_20260101T120010Z");
        assertThat(site.column(
                        "SELECT camera || ' ' || second(begin_time) FROM live_granules WHERE tier = 'hot' ORDER BY 1"))
                .containsExactly("door 10", "door 40");
        assertThat(site.weir("explain", "door_20260101T120010Z").out())
                .contains("Priority 1, by route 1: human_percent >= 5");
        Audit.everyFrameStoredOnce(site, site.home.resolve("demo/footage"));
        pyIcebergReadsTheSameRows();
    }

    @Test
    void staysOutOfAHomeWithOtherData() throws Exception {
        site.runOnce(site.cameras);

        Site.Result demo = site.start("demo").finish();

        assertThat(demo.exit()).isEqualTo(1);
        assertThat(demo.err()).contains("holds other data", "--home");
        assertThat(site.count("granules")).isZero();
    }

    private void pyIcebergReadsTheSameRows() throws Exception {
        Path python = Prerequisites.program("python");
        Path bad = Files.writeString(site.home.resolve("demo/footage/door/bad.jpg"), "no image");
        Files.setLastModifiedTime(bad, FileTime.from(Samples.NOON));
        site.runOnce(site.home.resolve("demo/weir.yaml"));
        String script = Resources.toString(Resources.getResource(DemoIT.class, "read_table.py"), UTF_8);
        for (WeirTable table : WeirTable.values()) {
            Process process = new ProcessBuilder(
                            python.toString(), "-c", script, site.home.toString(), table.tableName())
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
            List<JsonNode> rows = Lists.newArrayList(Json.MAPPER.readTree(process.getInputStream()));

            assertThat(process.waitFor()).isZero();
            assertThat(rows).isNotEmpty().containsExactlyInAnyOrderElementsOf(site.sql("FROM " + table.tableName()));
        }
    }
}
