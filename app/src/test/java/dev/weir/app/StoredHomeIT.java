package dev.weir.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.weir.services.home.Home;
import dev.weir.testing.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.flink.runtime.jobgraph.SavepointRestoreSettings;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Each archive in {@code stored-homes} was written by an earlier version, and must open for ever: add one when a stored
 * format changes, and never replace one. docs/internals/code.md has the command.
 */
class StoredHomeIT extends WithStoredHome {
    /** Its Flink state has the current number. Once that is raised, no archive has. */
    private static final String WITH_CURRENT_STATE = "format-3.tar.gz";

    static List<Path> archives() throws IOException {
        return Folders.filesIn(ARCHIVES);
    }

    @ParameterizedTest
    @MethodSource("archives")
    void itAnswersAsItDidAndGoesOnFromItsCheckpoint(Path archive) throws Exception {
        tar("-xzf", archive.toString());
        assertThat(site.column(FACTS)).isEqualTo(Files.readAllLines(PLACE.resolve("facts.txt")));
        assertThat(site.weir("verify").exit()).isZero();

        Site.Result run = site.start("run", workflow("never", "network").toString(), "--once")
                .finish();

        assertThat(run.exit()).as(run.err()).isZero();
        assertThat(run.err()).doesNotContain("failed on its checkpoint");
        assertThat(Files.readString(new Home(site.home).log()).contains("sets it aside, and rebuilds its state"))
                .as("its state is set aside")
                .isEqualTo(!archive.endsWith(WITH_CURRENT_STATE));
        assertAllIsStoredOnce();

        site.endAuditEarly("a rebuilt catalog commits old rows anew");
        List<String> facts = site.column(FACTS);
        MoreFiles.deleteRecursively(site.home.resolve("warehouse"), RecursiveDeleteOption.ALLOW_INSECURE);
        site.weir("catalog", "rebuild", "--json").json();
        assertThat(site.column(FACTS)).as("rebuilt from the tiers").isEqualTo(facts);
    }

    @ParameterizedTest
    @MethodSource("archives")
    void itGoesOnFromItsSavepoint(Path archive) throws Exception {
        tar("-xzf", archive.toString());

        try (MiniCluster cluster = cluster()) {
            submit(
                    cluster,
                    workflow("never", "network"),
                    SavepointRestoreSettings.forPath(MoreFiles.listFiles(PLACE.resolve("savepoints"))
                            .get(0)
                            .toString()));

            await().atMost(Site.PATIENCE)
                    .pollInterval(Duration.ofSeconds(1))
                    .untilAsserted(this::assertAllIsStoredOnce);
        }
    }

    private void assertAllIsStoredOnce() throws IOException {
        assertThat(site.column("SELECT concat_ws(' ', coalesce(camera, granule_id), state, held) FROM live_granules"))
                .containsExactlyInAnyOrder(
                        "door stored false", "door stored false", "yard stored false", "held stored true");
        assertThat(site.count("granules")).isEqualTo(4);
        assertThat(site.count("rejects")).isOne();
        assertThat(Folders.filesIn(site.home.resolve("spool/blobs"))).isEmpty();
        // The filter has given a blob in each of its two runs.
        assertThat(Folders.filesIn(site.home.resolve("tiers"))).hasSize(Files.exists(FILTER) ? 12 : 10);
        if (Files.exists(FILTER)) {
            assertThat(
                            site.column(
                                    "SELECT concat_ws(' ', granule_id, size.run, bytes > 0) FROM live_granules JOIN size_rows USING (granule_id)"))
                    .containsExactly("held 2 true");
        }
    }
}
