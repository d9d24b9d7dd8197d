package dev.weir.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import dev.weir.testing.Folders;
import dev.weir.testing.Prerequisites;
import dev.weir.testing.Samples;
import dev.weir.vision.encode.ImageEncoder;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import javax.imageio.ImageIO;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** The filters in examples/, through the commands. */
@Execution(ExecutionMode.CONCURRENT)
class FilterExamplesIT extends WithSite {
    private static final Path EXAMPLES = Prerequisites.checkout().resolve("examples");

    @Test
    void camerasGoThroughPythonJavaScriptAndJavaAndOtherEnginesReadTheResults() throws Exception {
        Prerequisites.require(
                Splitter.on(':')
                        .splitToStream(System.getenv("PATH"))
                        .anyMatch(folder -> Files.isExecutable(Path.of(folder, "node"))),
                "node");
        DrawnCameras.write(site.cameras.resolve("door"), 18, 22, DrawnCameras::withPerson);
        DrawnCameras.write(site.cameras.resolve("yard"), 0, 2, DrawnCameras::withoutPerson);
        DrawnCameras.write(
                site.cameras.resolve("night"),
                0,
                2,
                index -> ImageEncoder.jpeg(new BufferedImage(64, 48 + index, BufferedImage.TYPE_3BYTE_BGR)));
        String workflow = withExamples(Files.readString(EXAMPLES.resolve("filters/weir.yaml"))
                .replace("    routes:", """
                  - {id: light, jar: '%s', class: com.example.Brightness}
                routes:\
            """.formatted(EXAMPLES.resolve("target/weir-examples.jar"))));

        Path still = Folders.filesIn(site.cameras.resolve("yard")).get(0);
        Site.Result tried = site.weir("filter", "try", "blur", still.toString(), "--config", workflow);
        assertThat(tried.out())
                .as(tried.err())
                .contains("blur.mean", still.getFileName().toString(), "worst.png");

        site.runOnce(workflow);

        assertThat(site.count("rejects")).isZero();
        assertThat(
                        site.column(
                                "SELECT concat_ws(' ', camera, priority, blur.mean < 40, human_percent > 0, brightness.mean < 1) FROM live_granules ORDER BY 1"))
                .containsExactly(
                        "door 2 false true false",
                        "door 2 false true false",
                        "night 3 true false true",
                        "yard 2 false false false");
        assertThat(
                        site.count(
                                "live_granules g WHERE abs(light.mean - brightness.mean) < 15 AND abs(blur.mean - (SELECT avg(score) FROM blur_rows r WHERE r.granule_id = g.granule_id)) < 1e-6"))
                .isEqualTo(4);
        assertThat(site.column("SELECT frame FROM blur_rows"))
                .containsExactlyInAnyOrderElementsOf(site.column("SELECT frame FROM frames"));
        assertThat(
                        site.column(
                                "SELECT reason FROM ledger WHERE event = 'stored' AND blob = 'blur/worst.png' AND tier = 'hot'"))
                .map(reason -> reason.substring(0, "priority 1".length()))
                .containsExactlyInAnyOrder("priority 1", "priority 1", "priority 1", "priority 3");
        assertThat(site.column("SELECT DISTINCT fingerprint FROM results"))
                .hasSize(7)
                .allMatch(print -> print.matches("[0-9a-f]{16}"));
        Audit.everyFrameStoredOnce(site, site.cameras);

        List<String> tables = List.of("live_granules", "blur_rows", "light_rows");
        JsonNode read = PythonScripts.readTables(site, tables);
        for (String table : tables) {
            assertThat(Lists.newArrayList(read.get(table)))
                    .as(table)
                    .containsExactlyInAnyOrderElementsOf(site.sql("FROM " + table));
        }
        List<String> doors =
                site.column("SELECT granule_id FROM live_granules WHERE camera = 'door' ORDER BY begin_time DESC");
        assertThat(PythonScripts.runNotebooks(site, "similar_clips")
                        .at("/similar_clips/text")
                        .asText())
                .contains(
                        "Chunks compared: 4",
                        "Clips like: " + doors.get(0) + "\nSimilar: " + doors.get(1),
                        "Thumbnails shown: 4");

        site.weir("hold", "--where", "blur.mean < 40", "--json").json();
        assertThat(site.column("SELECT camera FROM live_granules WHERE held")).containsExactly("night");
    }

    /** The means are those that netCDF4 and NumPy give outside Weir. */
    @Test
    void theSampleGranulesGetAMeanAndABrowseImageAndAreThenCompressed() throws Exception {
        ProviderFolder provider = new ProviderFolder(site);
        List<Path> samples = Folders.filesIn(Prerequisites.sampleData("granules/netcdf"));
        for (Path sample : samples) {
            String id = sample.getFileName().toString().startsWith("JA1") ? "height" : "warmth";
            Files.writeString(provider.folder.resolve(id + ".json"), provider.record("SEA", id, Samples.NOON));
            Files.setLastModifiedTime(
                    Files.write(provider.folder.resolve(id + ".nc"), Files.readAllBytes(sample)),
                    FileTime.from(Samples.NOON));
        }

        site.runOnce(withExamples("""
            collections:
              - name: SEA
                source: {folder: ./provider}
                granules: {}
                filters: [{id: ocean, python: "./ocean.py:summary"}]
                routes:
                  - {when: "ocean.mean > 273", priority: 1, tier: hot, blobs: {"ocean/browse.png": {priority: 2, tier: cold}}}
                  - {priority: 2, tier: hot}
                tiering:
                  hot: {after: 0s, to: cold, transform: {python: "./ocean.py:compress"}}
                rolloff: {wait: 0s}
            """));

        assertThat(
                        site.column(
                                "SELECT concat_ws(' ', granule_id, priority, round(ocean.mean, 4), ocean.title IS NOT NULL) FROM live_granules"))
                .containsExactlyInAnyOrder("warmth 1 287.1131 true", "height 2 0.0051 true");
        assertThat(site.column(
                        "SELECT concat_ws(' ', granule_id, blob, tier, split_part(transform, '#', 1)) FROM copies"))
                .containsExactlyInAnyOrder(
                        "warmth ocean/browse.png cold",
                        "height ocean/browse.png hot",
                        "warmth warmth.nc cold filter=ocean.py.compress",
                        "height height.nc cold filter=ocean.py.compress");
        for (JsonNode browse : site.sql("SELECT uri FROM copies WHERE blob = 'ocean/browse.png'")) {
            assertThat(ImageIO.read(Audit.pathOf(browse).toFile()).getWidth()).isEqualTo(720);
        }
        Audit.copiesMatchTheCatalog(site);
    }

    /** Writes the workflow beside copies of the examples, with the interpreter that has their libraries. */
    private String withExamples(String yaml) throws IOException {
        PathUtils.copyDirectory(EXAMPLES.resolve("filters"), site.root);
        return Files.writeString(
                        site.root.resolve("weir.yaml"),
                        yaml.replace("python: ", "interpreter: '" + Prerequisites.program("python") + "', python: "))
                .toString();
    }
}
