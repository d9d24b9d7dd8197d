package dev.weir.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.io.MoreFiles;
import dev.weir.testing.Folders;
import dev.weir.testing.Prerequisites;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** What becomes of filters' results when a filter fails or changes, or their granule or their home goes. */
@Execution(ExecutionMode.CONCURRENT)
class FiltersIT extends WithSite {
    @Test
    void aFailureCostsOnlyItsResultAndARedriveMakesItGood() throws Exception {
        String code = """
            @weir.filter(columns={"frames": int%s}, rows={"frame": str})
            def own(granule, out):
                for frame in granule.frames():
                    out.row(frame=frame.name)
                out.blob("note.txt", granule.id.encode())
                out.columns(frames=len(granule.files))
                %s
            """;
        String workflow = workflow(
                code.formatted(
                        "",
                        "{'throws': lambda: 1 / 0, 'aborts': os.abort, 'exits': lambda: os._exit(1), 'fine': int}[granule.camera]()"),
                """
            [{when: "own.frames > 100", priority: 1, tier: hot}, {priority: 2, tier: cold}]""");
        for (String camera : List.of("throws", "aborts", "exits", "fine")) {
            DrawnCameras.write(site.cameras.resolve(camera), 0, 2, DrawnCameras::withoutPerson);
        }

        Site.InProcess job = site.startInProcess("run", workflow);
        job.until(() -> site.count("live_granules WHERE state = 'stored'") == 4
                && site.weir("status").out().contains("has failed on 3 of its last"));

        assertThat(site.column("SELECT concat_ws(' ', camera, tier, own.frames) FROM live_granules"))
                .containsExactlyInAnyOrder("throws hot", "aborts hot", "exits hot", "fine cold 2");
        assertThat(site.count("own_rows")).isEqualTo(2);
        assertThat(site.column("SELECT message FROM open_rejects WHERE code = 'filter_failed'"))
                .hasSize(3)
                .anySatisfy(message -> assertThat(message).contains("ZeroDivisionError", "own.py\", line 8"));
        assertThat(Audit.storedFrames(site))
                .containsExactlyInAnyOrderElementsOf(Audit.describe(Folders.filesIn(site.cameras)));

        python(code.formatted(", \"camera\": str", "out.columns(camera=granule.camera)"));
        site.weir("rejects", "redrive", "--code", "filter_failed", "--json").json();
        job.until(() -> site.count("live_granules WHERE tier = 'cold' AND own.frames = 2") == 4
                && site.count("alarms WHERE kind = 'filter_failing' AND cleared_at IS NOT NULL") == 1);
        assertThat(site.sql("FROM open_rejects")).isEmpty();
        assertThat(job.stop().exit()).isZero();

        site.runOnce(workflow);
        assertThat(site.column("SELECT concat_ws(' ', camera, own.camera) FROM live_granules"))
                .containsExactlyInAnyOrder("throws throws", "aborts aborts", "exits exits", "fine");
        assertThat(site.weir("reprocess", "--stale").out()).contains("1 granule,", "Up to date already: 3 granules");
        site.runOnce(workflow);
        assertThat(site.count("live_granules WHERE own.camera = camera")).isEqualTo(4);
        assertThat(List.of(site.count("own_rows"), site.count("own_rows_history"), site.count("results")))
                .containsExactly(8L, 10L, 8L);
        assertThat(site.weir("verify").exit()).isZero();

        python(code.replace("\"frames\": int", "\"frames\": str").formatted("", ""));
        assertThat(site.weir("check", workflow).err()).contains("weir.yaml:6:", "frames");
    }

    @Test
    void aCancelDropsTheWorkUnderWayAndARedriveClosesTheRejectOfARemovedFilter() throws Exception {
        String workflow = workflow("""
                @weir.filter()
                def own(granule, out):
                    open("begun" if os.path.exists("wait") else "absent/file", "w").close()
                    while os.path.exists("wait"):
                        time.sleep(0.05)
                    out.blob("late.txt", b"late")
                """, "[{priority: 1, tier: hot}]");
        DrawnCameras.write(site.cameras.resolve("north"), 0, 1, DrawnCameras::withoutPerson);
        Site.InProcess job = site.startInProcess("run", workflow);
        job.until(() -> site.count("open_rejects") == 1);
        Path wait = Files.createFile(site.root.resolve("wait"));
        String operation = site.weir("reprocess", "--stale", "--json")
                .json()
                .get("operation_id")
                .asText();
        job.until(() -> Files.exists(site.root.resolve("begun")));

        site.weir("operations", "cancel", operation, "--json").json();
        // The job reads the ledger in order, so it knows of the cancel once it has carried out a later request.
        site.weir("move", "--where", "true", "--to", "cold", "--wait", "--json").json();
        Files.delete(wait);
        site.weir("reprocess", "--where", "true", "--reroute", "--wait", "--json")
                .json();
        assertThat(site.count("results")).isOne();
        assertThat(job.stop().exit()).isZero();

        removeFilters(workflow);
        site.weir("rejects", "redrive", "--code", "filter_failed", "--json").json();
        site.runOnce(workflow);
        assertThat(site.count("open_rejects")).isZero();
        assertThat(site.column("SELECT status FROM results WHERE newest")).containsExactly("skipped");
        assertThat(Folders.filesIn(site.root)).noneMatch(file -> file.toString().contains("late.txt"));
    }

    @Test
    void stateFollowsEachCameraInTimeOrderInABacklogAndInAReprocessing() throws Exception {
        String workflow = workflow("""
            @weir.filter(columns={"before": int}, state=True)
            def own(granule, out):
                out.columns(before=granule.state.get("chunks", 0))
                granule.state["chunks"] = granule.state.get("chunks", 0) + 1
            """, "[{priority: 1, tier: hot}]");
        String outOfOrder =
                "(SELECT own.before + 1 - row_number() OVER (PARTITION BY camera ORDER BY begin_time) AS off FROM live_granules) WHERE off IS DISTINCT FROM 0";
        writeChunks(0, 12);
        assertThat(site.weir("run", workflow, "--once", "--cores", "3").exit()).isZero();
        writeChunks(12, 15);
        site.runOnce(workflow);
        assertThat(List.of(site.count("live_granules"), site.count(outOfOrder))).containsExactly(30L, 0L);

        site.weir("reprocess", "--where", "true", "--filter", "own", "--json").json();
        site.runOnce(workflow);
        assertThat(List.of(site.count("results WHERE newest AND operation_id IS NOT NULL"), site.count(outOfOrder)))
                .containsExactly(30L, 0L);

        assertThat(Folders.filesIn(site.home.resolve("spool/states"))).isNotEmpty();
        removeFilters(workflow);
        site.runOnce(workflow);
        assertThat(Folders.filesIn(site.home.resolve("spool/states"))).isEmpty();
    }

    @Test
    void resultsAreRebuiltFromATierAndRollOffWithTheirGranule() throws Exception {
        String workflow = workflow("""
            @weir.filter(columns={"word": str}, rows={"word": str})
            def own(granule, out):
                word = os.urandom(8).hex()
                out.columns(word=word)
                out.row(word=word)
                out.blob("word.txt", word.encode())
            """, "[{priority: 1, tier: cold}]");
        writeChunks(0, 1);
        site.runOnce(workflow);
        site.weir("reprocess", "--where", "camera = 'north'", "--filter", "own", "--json")
                .json();
        site.runOnce(workflow);
        List<JsonNode> before = results();
        assertThat(Folders.filesIn(site.root.resolve("nas")))
                .filteredOn(file -> file.toString().contains("word.txt"))
                .hasSize(3);

        site.endAuditEarly("rows that come back from the tiers are committed anew");
        MoreFiles.deleteRecursively(site.home);
        site.weir("catalog", "rebuild", "--config", workflow, "--json").json();
        assertThat(results()).isEqualTo(before);

        site.weir("rolloff", "resume", "--json").json();
        site.weir("delete", "--where", "camera = 'north'", "--now", "--json").json();
        site.runOnce(workflow);
        assertThat(Folders.filesIn(site.root.resolve("nas")))
                .filteredOn(file -> file.toString().contains("word.txt"))
                .singleElement()
                .satisfies(blob -> assertThat(PythonScripts.readTables(site, List.of("own_rows"))
                                .findValuesAsText("word"))
                        .containsExactly(Files.readString(blob)));
    }

    private List<JsonNode> results() throws IOException {
        List<JsonNode> all = new ArrayList<>();
        for (String rows : List.of(
                "SELECT granule_id, own FROM live_granules",
                "FROM own_rows_history",
                "FROM results",
                "SELECT blob, uri FROM copies")) {
            all.addAll(site.sql(rows + " ORDER BY ALL"));
        }
        return all;
    }

    /** One still for each chunk of two cameras. */
    private void writeChunks(int from, int to) throws IOException {
        for (int chunk = from; chunk < to; chunk++) {
            for (String camera : List.of("north", "south")) {
                DrawnCameras.write(
                        site.cameras.resolve(camera), 20 * chunk, 20 * chunk + 1, DrawnCameras::withoutPerson);
            }
        }
    }

    private static void removeFilters(String workflow) throws IOException {
        Files.writeString(
                Path.of(workflow), Files.readString(Path.of(workflow)).replaceFirst("filters: .*", "filters: []"));
    }

    private void python(String code) throws IOException {
        Files.writeString(site.root.resolve("own.py"), "import os, time, weir\n" + code);
    }

    private String workflow(String code, String routes) throws IOException {
        python(code);
        return Files.writeString(site.root.resolve("weir.yaml"), """
            tiers: [{name: hot, uri: ./nas/hot}, {name: cold, uri: ./nas/cold}]
            collections:
              - name: gate
                source: {folder: ./cameras, settle: 1s}
                camera: {timezone: UTC}
                filters: [{id: own, python: "./own.py:own", interpreter: '%s'}]
                routes: %s
            """.formatted(Prerequisites.program("python"), routes))
                .toString();
    }
}
