package dev.weir.job;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Lists;
import com.google.common.io.MoreFiles;
import dev.weir.catalog.table.GranuleRows;
import dev.weir.catalog.table.WeirTable;
import dev.weir.model.granule.GranuleInput;
import dev.weir.model.granule.RoutedGranule;
import dev.weir.model.workflow.AlarmSpec;
import dev.weir.model.workflow.CollectionSpec;
import dev.weir.testing.Samples;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.flink.api.common.JobID;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** The real graph on a MiniCluster, through the restores and outages that lose or double rows in simpler designs. */
@Timeout(180)
// Each has a site of its own, and spends most of its time waiting.
@Execution(ExecutionMode.CONCURRENT)
class RecoveryIT {
    private static final int FRAMES_PER_WINDOW = 4;
    private static MiniCluster cluster;

    @TempDir
    Path root;

    private final Set<String> written = new TreeSet<>();
    private AlarmSpec alarms = AlarmSpec.NONE;
    private SampleSite site;
    private List<CollectionSpec> collections;

    @BeforeAll
    static void startCluster() throws Exception {
        cluster = SampleSite.startCluster();
    }

    @AfterAll
    static void stopCluster() throws Exception {
        cluster.close();
    }

    @BeforeEach
    void start() throws Exception {
        site = new SampleSite(root, cluster);
        collections = List.of(site.cameras("gate", "cameras"));
    }

    @AfterEach
    void stop() throws Exception {
        site.close();
    }

    @Test
    void aPlainSavepointRestoresAfterACollectionIsAddedOrRemoved() throws Exception {
        film(0, 1);
        JobID first = submit(new JobID(), 1, null);
        awaitEachFrameStoredOnce();
        String withoutYard = site.savepoint(first);
        site.cancel(first);

        collections = List.of(collections.get(0), site.cameras("yard", "yard"));
        frame("yard/south", 1, 0);
        JobID second = submit(new JobID(), 1, withoutYard);
        awaitEachFrameStoredOnce();
        String withYard = site.savepoint(second);
        site.cancel(second);

        collections = collections.subList(0, 1);
        film(2, 3);
        submit(new JobID(), 1, withYard);
        awaitEachFrameStoredOnce();
        assertThat(site.column(WeirTable.LEDGER, "event_id")).doesNotHaveDuplicates();
    }

    @Test
    void anOlderSavepointAtAnotherParallelismDoublesNothing() throws Exception {
        film(0, 3);
        JobID first = submit(new JobID(), 1, null);
        awaitEachFrameStoredOnce();
        // These wait for their camera to go on, so the savepoint is taken with a chunk open.
        frame("cameras/north", 3, 0);
        await().atMost(Duration.ofSeconds(60))
                .until(() -> !site.filesIn("spool/inbox").isEmpty());
        String savepoint = site.savepoint(first);
        film(3, 8);
        awaitEachFrameStoredOnce();
        site.cancel(first);

        film(8, 10);
        submit(new JobID(), 2, savepoint);

        awaitEachFrameStoredOnce();
        assertThat(site.column(WeirTable.LEDGER, "event_id")).doesNotHaveDuplicates();
    }

    @Test
    void aJobIdThatComesBackWithoutItsCheckpointStillCommits() throws Exception {
        JobID id = new JobID();
        film(0, 3);
        try (MiniCluster earlier = SampleSite.startCluster()) {
            site.moveTo(earlier);
            submit(id, 1, null);
            awaitEachFrameStoredOnce();
            for (int i = 0; i < 20; i++) {
                earlier.triggerCheckpoint(id).get();
            }
        } finally {
            site.moveTo(cluster);
        }
        MoreFiles.deleteRecursively(root.resolve("checkpoints"));
        film(3, 6);
        submit(id, 1, null);

        awaitEachFrameStoredOnce();
    }

    @Test
    void aSavepointWhoseSnapshotsHaveAllExpiredStillRestores() throws Exception {
        film(0, 2);
        JobID first = submit(new JobID(), 1, null);
        awaitEachFrameStoredOnce();
        String savepoint = site.savepoint(first);
        for (int window = 2; window < 6; window += 2) {
            film(window, window + 2);
            awaitEachFrameStoredOnce();
        }
        site.cancel(first);
        for (WeirTable which : WeirTable.values()) {
            Table table = site.catalog.load(which);
            table.expireSnapshots().expireOlderThan(Long.MAX_VALUE).commit();
            assertThat(table.snapshots()).hasSizeLessThan(2);
        }

        film(6, 8);
        submit(new JobID(), 1, savepoint);

        awaitEachFrameStoredOnce();
    }

    @Test
    void ridesOutACatalogOutage() throws Exception {
        film(0, 2);
        submit(new JobID(), 2, null);
        awaitEachFrameStoredOnce();

        Path warehouse = root.resolve("warehouse");
        Files.move(warehouse, root.resolve("away"));
        Files.writeString(warehouse, "in the way");
        film(2, 5);
        await().atMost(Duration.ofSeconds(90))
                .ignoreExceptions()
                .until(() -> Files.readString(root.resolve("spool/outage.json")).matches(".*failures.:[3-9].*"));
        assertThat(site.filesIn("hot"))
                .as("no blob leaves the spool before its commit")
                .hasSize(2 * 3);
        Files.delete(warehouse);
        Files.move(root.resolve("away"), warehouse);

        awaitEachFrameStoredOnce();
        assertThat(site.column(WeirTable.LEDGER, "event")).containsOnlyOnce("commits_failed");
    }

    @Test
    void aSecondJobOnTheCatalogEndsTheFirst() throws Exception {
        film(0, 2);
        JobID first = submit(new JobID(), 1, null);
        awaitEachFrameStoredOnce();

        submit(new JobID(), 1, null);

        assertThat(cluster.requestJobResult(first)
                        .get()
                        .getSerializedThrowable()
                        .orElseThrow()
                        .getFullStringifiedStackTrace())
                .contains("Another Weir job has taken over this catalog");
        film(2, 4);
        awaitEachFrameStoredOnce();
    }

    @Test
    void tellsOfASilentCameraADeadSourceAndAStuckLinkOnceThroughARestart() throws Exception {
        alarms = new AlarmSpec(
                URI.create("https://hooks.invalid"),
                Duration.ofSeconds(3),
                100,
                Map.of(
                        Samples.GATE,
                        new AlarmSpec.Limits(null, Duration.ofSeconds(5), Duration.ofSeconds(6), List.of())));
        Files.writeString(root.resolve("hot"), "in the way");
        film(0, 2);
        JobID first = submit(new JobID(), 1, null);
        awaitTold("alarm_raised link_stuck");
        await().atMost(Duration.ofSeconds(60))
                .until(() -> site.rows(WeirTable.GRANULES).size() == 2);
        Files.move(root.resolve("cameras"), root.resolve("away"));
        awaitTold("alarm_raised camera_silent", "alarm_raised poller_dead");
        await().atMost(Duration.ofSeconds(60))
                .until(() -> Collections.frequency(site.column(WeirTable.LEDGER, "event"), "raise_announced") == 3);

        site.cancel(first);
        Files.delete(root.resolve("hot"));
        Files.move(root.resolve("away"), root.resolve("cameras"));
        submit(new JobID(), 2, null);
        AtomicInteger window = new AtomicInteger(2);
        await().atMost(Duration.ofSeconds(90))
                .pollInterval(Duration.ofSeconds(1))
                .untilAsserted(() -> {
                    // The camera goes on, or it could fall silent again before the last alarm clears.
                    film(window.get(), window.incrementAndGet());
                    assertThat(site.told)
                            .contains(
                                    "alarm_cleared link_stuck",
                                    "alarm_cleared camera_silent",
                                    "alarm_cleared poller_dead");
                });
        assertThat(site.told).hasSize(6);
    }

    @Test
    void anIdleJobCommitsNothing() throws Exception {
        site.keepUpEvery(Duration.ofSeconds(1));
        film(0, 2);
        JobID job = submit(new JobID(), 1, null);
        awaitEachFrameStoredOnce();
        List<String> events = site.column(WeirTable.LEDGER, "event");

        // Maintenance, the published tables and the descriptions each follow the last rows with commits of their own.
        // After those, nothing may be written through 15 checkpoints and several more passes of each.
        await().atMost(Duration.ofSeconds(70)).untilAsserted(() -> {
            List<Path> before = site.filesIn("warehouse");
            for (int i = 0; i < 15; i++) {
                cluster.triggerCheckpoint(job).get();
                Thread.sleep(300);
                assertThat(site.filesIn("warehouse")).isEqualTo(before);
            }
        });

        assertThat(site.column(WeirTable.LEDGER, "event")).containsExactlyInAnyOrderElementsOf(events);
    }

    private void awaitTold(String... news) {
        await().atMost(Duration.ofSeconds(90))
                .untilAsserted(() -> assertThat(site.told).contains(news));
    }

    private JobID submit(JobID id, int parallelism, String savepoint) throws Exception {
        return site.submit(site.workflow(null, alarms, collections), id, parallelism, savepoint);
    }

    /** Writes the windows from {@code from} up to {@code to}, last first, so that only the last waits to go quiet. */
    private void film(int from, int to) throws IOException {
        for (int window = to - 1; window >= from; window--) {
            for (int frame = 0; frame < FRAMES_PER_WINDOW; frame++) {
                frame("cameras/north", window, frame);
            }
        }
    }

    private void frame(String camera, int window, int frame) throws IOException {
        String name = String.format("20260501_12%02d%02d.jpg", window / 6, window % 6 * 10 + frame);
        if (written.add(name)) {
            Path file = Files.createDirectories(root.resolve(camera)).resolve(name);
            // Latin-1 gives the two bytes with which a JPEG ends.
            Files.write(file, ("person " + name + "\u00ff\u00d9").getBytes(ISO_8859_1));
        }
    }

    private void awaitEachFrameStoredOnce() {
        await().atMost(Duration.ofSeconds(100))
                .pollInterval(Duration.ofMillis(500))
                .ignoreExceptions()
                .untilAsserted(() -> {
                    List<RoutedGranule> granules = Lists.transform(site.rows(WeirTable.GRANULES), GranuleRows::read);
                    assertThat(granules.stream()
                                    .flatMap(row -> row.granule().inputs().stream())
                                    .map(GranuleInput::name))
                            .containsExactlyInAnyOrderElementsOf(written);
                    assertThat(site.column(WeirTable.DETECTIONS, "frame")).containsExactlyInAnyOrderElementsOf(written);
                    assertThat(site.column(WeirTable.LEDGER, "event"))
                            .filteredOn("spool_freed"::equals)
                            .hasSize(3 * granules.size());
                    assertThat(site.filesIn("hot")).hasSize(3 * granules.size());
                    assertThat(site.filesIn("spool")).isEmpty();
                });
    }
}
