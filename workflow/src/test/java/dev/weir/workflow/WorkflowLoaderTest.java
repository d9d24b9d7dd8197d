package dev.weir.workflow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.model.granule.Footage;
import dev.weir.model.granule.Granule;
import dev.weir.model.routing.FilterColumns;
import dev.weir.model.routing.RouteCondition;
import dev.weir.model.routing.Router;
import dev.weir.model.workflow.AlarmSpec;
import dev.weir.model.workflow.CameraSpec;
import dev.weir.model.workflow.CollectionId;
import dev.weir.model.workflow.CollectionSpec;
import dev.weir.model.workflow.FilterGraph;
import dev.weir.model.workflow.FolderSpec;
import dev.weir.model.workflow.GranuleSpec;
import dev.weir.model.workflow.KafkaSpec;
import dev.weir.model.workflow.LinkSpec;
import dev.weir.model.workflow.ModelSpec;
import dev.weir.model.workflow.RolloffSpec;
import dev.weir.model.workflow.Route;
import dev.weir.model.workflow.S3Spec;
import dev.weir.model.workflow.SpoolSpec;
import dev.weir.model.workflow.TierSpec;
import dev.weir.model.workflow.Workflow;
import dev.weir.testing.Samples;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

public class WorkflowLoaderTest {
    static final String MINIMAL = "collections: [{name: gate, source: {folder: in}}]\n";
    static final Path HOME = Path.of("/weir");

    public static Workflow load(String yaml) {
        return WorkflowLoader.load(
                new WorkflowText(Path.of("/site/weir.yaml"), yaml),
                HOME,
                Map.of("HOME", "/home/ann", "SECRET", "hunter2", "ODD", "a: ${SECRET} #\\1", "EMPTY", ""));
    }

    private static URI uri(String path) {
        return URI.create("file://" + path);
    }

    private static CollectionSpec first(Workflow workflow) {
        return workflow.collections().get(0);
    }

    @Test
    void aCatalogsRelativePathsStartAtTheFile() {
        assertThat(load("catalog: {uri: 'jdbc:sqlite:c.db', warehouse: ./w}\n" + MINIMAL)
                        .catalog())
                .isEqualTo(Map.of("uri", "jdbc:sqlite:/site/c.db", "warehouse", "/site/w"));
        assertThat(load("catalog: {type: rest, warehouse: w}\n" + MINIMAL).catalog())
                .containsEntry("warehouse", "w");
    }

    @Test
    void aTildeInACatalogsPathsIsTheUsersHome() {
        WorkflowText text = new WorkflowText(
                Path.of("/site/weir.yaml"), "catalog: {uri: 'jdbc:sqlite:~/c.db', warehouse: ~/w}\n" + MINIMAL);

        assertThat(WorkflowLoader.load(text, Path.of("/weir"), Map.of("HOME", "/users/edge"))
                        .catalog())
                .isEqualTo(Map.of("uri", "jdbc:sqlite:/users/edge/c.db", "warehouse", "/users/edge/w"));
    }

    @Test
    void readsKafkaAndS3() {
        String text = """
                s3: {endpoint: "http://127.0.0.1:9000", region: north, access_key_id: id, secret_access_key: "${KEY}"}
                spool: {uri: "s3://site/spool/"}
                tiers:
                  - {name: hot, uri: "S3://site/hot é"}
                  - {name: cold, uri: "s3://site", storage_class: glacier, s3: {region: south}}
                collections:
                  - name: gate
                    source: {kafka: {bootstrap: "a:1, b:2", topic: frames, properties: {sasl.jaas.config: "${KEY}"}}}
                    allowed_sources: [./staging, "s3://edge/north/"]
                """;

        Workflow workflow = WorkflowLoader.load(
                new WorkflowText(Path.of("/site/weir.yaml"), text), Path.of("/home"), Map.of("KEY", "hush"));

        assertThat(workflow.spool().uri()).hasToString("s3://site/spool");
        assertThat(workflow.firstTier().uri().getPath()).isEqualTo("/hot é");
        assertThat(workflow.firstTier().s3().secretAccessKey()).isEqualTo("hush");
        assertThat(workflow.tiers().get(1).s3()).isEqualTo(new S3Spec(null, "south", null, null, null));
        assertThat(workflow.tiers().get(1).storageClass()).isEqualTo("GLACIER");
        assertThat(first(workflow).source())
                .isEqualTo(new KafkaSpec(
                        "a:1, b:2",
                        "frames",
                        Map.of("sasl.jaas.config", "hush"),
                        List.of(URI.create("file:///site/staging"), URI.create("s3://edge/north"))));
        assertThat(workflow + " " + workflow.tiers() + workflow.collections()).doesNotContain("hush");
    }

    @Test
    void pinsEveryDefault() {
        Workflow workflow = load(MINIMAL);

        assertThat(workflow)
                .usingRecursiveComparison()
                .isEqualTo(new Workflow(
                        "local",
                        Map.of(),
                        S3Spec.SDK_DEFAULTS,
                        new SpoolSpec(uri("/weir/spool"), null),
                        List.of(new LinkSpec("uplink", null, false)),
                        List.of(
                                TierSpec.inFolder("hot", uri("/weir/tiers/hot"), "uplink"),
                                TierSpec.inFolder("cold", uri("/weir/tiers/cold"), "uplink")),
                        List.of(new CollectionSpec(
                                "gate",
                                "1",
                                new FolderSpec(uri("/site/in"), Duration.ofSeconds(10), FolderSpec.AfterStored.KEEP),
                                CollectionSpec.Intake.EITHER,
                                new CameraSpec(
                                        Duration.ofSeconds(10),
                                        ZoneId.systemDefault(),
                                        true,
                                        0.35,
                                        null,
                                        64_000_000,
                                        120_000_000,
                                        2,
                                        null,
                                        null,
                                        Map.of(),
                                        ModelSpec.BUILT_IN,
                                        null,
                                        true),
                                List.of(new Route("human_percent > 0", 1, "hot"), new Route(null, 2, "cold")),
                                new GranuleSpec(
                                        GranuleSpec.DuplicateHandling.REPLACE,
                                        false,
                                        null,
                                        null,
                                        List.of(uri("/site/in")),
                                        null,
                                        null,
                                        List.of(new Route(null, 1, "hot")),
                                        false),
                                RolloffSpec.NONE,
                                Map.of(),
                                null)),
                        alarms("gate", "1"),
                        Map.of(),
                        Duration.ofDays(365)));
        RouteCondition.compile(first(workflow).routes().get(0).when(), FilterGraph.FOR_FOOTAGE);
    }

    @Test
    void readsEveryKeyAndKeepsSpellings() {
        Workflow workflow = load("""
                site: no
                catalog: {type: jdbc, jdbc.password: "${SECRET}", clients: 010, prefix: ""}
                spool: {uri: ./spool, capacity: 50 GB}
                links:
                  radio: {bandwidth: 1 Mbit/s}
                tiers:
                  - {name: near, uri: /data/near}
                  - {name: far, link: radio}
                collections:
                  - name: 2025-01-01
                    version: 1.10
                    source: {folder: ../cameras, settle: 2 minutes}
                    camera:
                      chunk: 1m
                      timezone: Europe/Berlin
                      min_confidence: .5
                      path_pattern: "{camera}/x"
                      max_frame_size: 1 MiB
                      max_pixels: 1_000
                    routes:
                      - {when: counts.dog > 0, priority: 010, tier: near}
                      - {priority: 3, tier: far}
                """);

        assertThat(workflow)
                .usingRecursiveComparison()
                .ignoringFields("collections.granules")
                .isEqualTo(new Workflow(
                        "no",
                        Map.of("type", "jdbc", "jdbc.password", "hunter2", "clients", "010", "prefix", ""),
                        S3Spec.SDK_DEFAULTS,
                        new SpoolSpec(uri("/site/spool"), 50_000_000_000L),
                        List.of(new LinkSpec("uplink", null, false), new LinkSpec("radio", 125_000L, false)),
                        List.of(
                                TierSpec.inFolder("near", uri("/data/near"), "uplink"),
                                TierSpec.inFolder("far", uri("/weir/tiers/far"), "radio")),
                        List.of(Samples.cameras(
                                "2025-01-01",
                                "1.10",
                                new FolderSpec(uri("/cameras"), Duration.ofMinutes(2), FolderSpec.AfterStored.KEEP),
                                new CameraSpec(
                                        Duration.ofMinutes(1),
                                        ZoneId.of("Europe/Berlin"),
                                        false,
                                        0.5,
                                        "{camera}/x",
                                        1 << 20,
                                        1000,
                                        2,
                                        null,
                                        null,
                                        Map.of(),
                                        ModelSpec.BUILT_IN,
                                        null,
                                        true),
                                List.of(new Route("counts.dog > 0", 10, "near"), new Route(null, 3, "far")))),
                        alarms("2025-01-01", "1.10"),
                        Map.of(),
                        Duration.ofDays(365)));
    }

    @ParameterizedTest
    @CsvSource({"'{name: a}',a", "'{name: a}, {name: b}, {name: c}',c", "'{name: a}, {name: cold}, {name: tape}',cold"})
    void defaultRoutesFollowTheUsersTiers(String tiers, String rest) {
        assertThat(first(load(MINIMAL + "tiers: [" + tiers + "]")).routes())
                .containsExactly(new Route("human_percent > 0", 1, "a"), new Route(null, 2, rest));
    }

    @ParameterizedTest
    @CsvSource({"0, cold", "0.01, hot", "4.9, hot"})
    void byDefaultAnyChunkWithAPersonGoesToTheFirstTier(double humanPercent, String tier) {
        Granule like = Samples.granule("a", Samples.NOON, 1, "hot").granule();
        Footage footage = new Footage("north", 10_000, Map.of(), humanPercent, false);
        Granule chunk =
                new Granule(like.key(), like.site(), like.timeline(), footage, null, like.blobs(), like.inputs(), "a");

        assertThat(new Router(first(load(MINIMAL)).routes(), FilterGraph.FOR_FOOTAGE)
                        .route(chunk, FilterColumns.NONE)
                        .tier())
                .isEqualTo(tier);
    }

    @Test
    void appendsACatchAllBeyondTheHighestPriority() {
        Workflow workflow = load("""
                collections:
                  - name: gate
                    source: {folder: in}
                    routes:
                      - {when: clock_suspect, priority: 7, tier: hot}
                      - {when: "!clock_suspect", priority: 2, tier: hot}
                """);

        assertThat(first(workflow).routes()).hasSize(3).endsWith(new Route(null, 8, "cold"));
    }

    @ParameterizedTest
    @CsvSource({
        "a/../b/,/site/b",
        "~/frames,/home/ann/frames",
        "~,/home/ann",
        "${HOME}/a,/home/ann/a",
        "file:///a%20b/c d/,/a%20b/c%20d",
        "file:/a,/a",
        "file://localhost/a,/a",
        "100% #1,/site/100%25%20%231",
        "/,/"
    })
    void resolvesFolders(String written, String path) {
        assertThat(((FolderSpec) first(load(MINIMAL.replace(": in", ": '" + written + "'")))
                                .source())
                        .folder())
                .hasToString("file://" + path);
    }

    @Test
    void aFolderHasTheSameUriOnceItExists(@TempDir Path scratch) throws IOException {
        String yaml = MINIMAL + "spool: {uri: '" + scratch.resolve("spool") + "'}";
        URI before = load(yaml).spool().uri();
        Files.createDirectory(scratch.resolve("spool"));

        assertThat(load(yaml).spool().uri()).isEqualTo(before);
    }

    @Test
    void variablesAreReplacedOnceAndStayText() {
        assertThat(load(MINIMAL + "catalog: {a: '${ODD}', b: '$${SECRET}', c: 'pa$$word$'} # ${UNSET}")
                        .catalog())
                .isEqualTo(Map.of("a", "a: ${SECRET} #\\1", "b", "${SECRET}", "c", "pa$$word$"));
    }

    @Test
    void aliasesAndMergeKeysShareSettings() {
        Workflow workflow = load("""
                collections:
                  - &gate {name: gate, source: {folder: in}, camera: {chunk: 30s}}
                  - {<<: *gate, version: 006}
                """);

        assertThat(workflow.collections().get(1).id()).hasToString("gate/006");
        assertThat(workflow.collections().get(1).camera().chunk()).hasSeconds(30);
    }

    @Test
    void readsAFileAsWindowsSavesIt(@TempDir Path scratch) throws IOException {
        Path file = Files.writeString(scratch.resolve("weir.yaml"), "\ufeffsite: Köln\r\n" + MINIMAL + "---\r\n");

        assertThat(WorkflowLoader.load(WorkflowText.read(file), HOME, Map.of()).site())
                .isEqualTo("Köln");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "gate",
                "007",
                "null",
                "~",
                "a: b #c",
                "${SECRET}",
                "$${x}",
                "$HOME",
                "${",
                "it's \"é\" \\ 📷",
                " a\n\tb\u0085\u0001 ",
                "%s",
                "!x"
            })
    void aBareFolderNamesItsCollection(String name) {
        Path folder = Path.of("/data", name);
        WorkflowText text = WorkflowText.forFolder(Path.of(folder + "/./"));

        assertThat(text.file()).isEqualTo(folder.resolve("weir.yaml"));
        Workflow bare = WorkflowLoader.load(text, folder.resolve("weir-home"), Map.of());
        assertThat(first(bare).name()).isEqualTo(name);
        assertThat(Path.of(((FolderSpec) first(bare).source()).folder())).isEqualTo(folder);
        assertThat(first(load(WorkflowTemplate.text(folder.toString()))))
                .usingRecursiveComparison()
                .ignoringFields("intake", "granules.routes")
                .isEqualTo(first(bare));
    }

    @Test
    void theTemplateSpellsOutTheDefaults() {
        assertThat(load(WorkflowTemplate.text("./gate")))
                .usingRecursiveComparison()
                .ignoringFields("collections.granules.routes")
                .isEqualTo(load(MINIMAL.replace(": in}", ": gate}, camera: {}")));
    }

    private static AlarmSpec alarms(String name, String version) {
        return new AlarmSpec(
                null,
                Duration.ofMinutes(30),
                80,
                Map.of(
                        new CollectionId(name, version),
                        new AlarmSpec.Limits(
                                Duration.ofDays(1), Duration.ofMinutes(15), Duration.ofDays(1), List.of())));
    }
}
