package dev.weir.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.testing.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** G1 and G3 where the spool, the link or a tier is the bottleneck. */
@Execution(ExecutionMode.CONCURRENT)
class FlowIT extends WithSite {
    @Test
    void aSpoolSmallerThanTheInputDrainsWithinItsCapacity() throws Exception {
        DrawnCameras.both(site.cameras);
        long input = bytesIn(site.cameras);
        long capacity = input / 3;
        Site.InProcess run =
                site.startInProcess("run", site.workflow("spool: {capacity: " + capacity + " B}", ""), "--once");
        AtomicLong most = new AtomicLong();

        await().atMost(Site.PATIENCE)
                .pollInterval(Duration.ofMillis(20))
                .ignoreExceptions()
                .until(() -> {
                    most.accumulateAndGet(bytesIn(site.home.resolve("spool")), Math::max);
                    return !run.isRunning();
                });

        assertThat(run.finish().exit()).as(run.err()).isZero();
        assertThat(run.err()).contains("the spool has no room");
        assertThat(most.get()).isBetween(1L, capacity);
        Audit.everyFrameStoredOnce(site, site.cameras);
        assertThat(site.count("granules")).isEqualTo(12);
    }

    @Test
    void onAThinLinkNoBlobOfPriorityTwoStartsWhileOneOfPriorityOneWaits() throws Exception {
        // The footage without people is older, and is cataloged in between.
        DrawnCameras.write(site.cameras.resolve("a-yard"), 0, 80, DrawnCameras::withoutPerson);
        DrawnCameras.write(site.cameras.resolve("door"), 100, 220, DrawnCameras::withPerson);
        Site.InProcess filling = site.startInProcess("run", site.workflow("links: {uplink: {bandwidth: 100 B/s}}", ""));
        filling.until(() -> site.count("granules") == 10);
        JsonNode link = site.weir("status", "--json").json().at("/links/0");
        assertThat(link.get("backlog").findValuesAsText("priority")).containsExactly("1", "2");
        assertThat(site.weir("explain", "a-yard_20260501T120030Z").out())
                .containsPattern("2\\d blobs ahead of it on the link uplink");
        assertThat(filling.stop().exit()).isZero();
        assertThat(filling.err()).doesNotContain("Exception");

        site.runOnce(site.workflow("links: {uplink: {bandwidth: 200 kB/s}}", ""));

        List<JsonNode> starts = site.sql("""
                SELECT priority, age, blobs.size_bytes, epoch_ms(started_at) AS started, epoch_ms(event_time) AS ended
                FROM ledger JOIN blobs USING (granule_id, blob) WHERE event = 'stored' ORDER BY started_at, priority, age""");
        assertThat(starts)
                .hasSize(30)
                .isSortedAccordingTo(Comparator.comparing(
                        row -> row.get("priority").asInt() + row.get("age").asText()));
        long bytes =
                starts.stream().mapToLong(row -> row.get("size_bytes").asLong()).sum();
        long millis = starts.stream()
                        .mapToLong(row -> row.get("ended").asLong())
                        .max()
                        .orElseThrow()
                - starts.get(0).get("started").asLong();
        assertThat(bytes)
                .as("never above the limit, but for its burst of 50 ms")
                .isLessThanOrEqualTo(200 * (millis + 51));
        Audit.everyFrameStoredOnce(site, site.cameras);
    }

    @Test
    void anUnmountedTierIsNotFilledAndHoldsUpNothingElse() throws Exception {
        Path cold = site.home.resolve("tiers/cold");
        DrawnCameras.write(site.cameras.resolve("yard"), 0, 20, DrawnCameras::withoutPerson);
        site.runOnce(site.cameras);
        Path disk = Files.move(cold, site.root.resolve("disk"));
        Files.createDirectory(cold);
        DrawnCameras.write(site.cameras.resolve("yard"), 20, 60, DrawnCameras::withoutPerson);
        DrawnCameras.write(site.cameras.resolve("door"), 0, 40, DrawnCameras::withPerson);

        Site.InProcess trying = site.startInProcess("run", site.cameras.toString(), "--once");
        trying.until(() -> trying.err().contains("Is its disk mounted?")
                && site.count("ledger WHERE event = 'spool_freed'") == 13
                && site.count("ledger WHERE event = 'transfer_failed'") > 0);
        await().atMost(Site.PATIENCE).until(() -> {
            trying.skip(Duration.ofSeconds(20));
            return !trying.isRunning();
        });
        Site.Result stuck = trying.finish();

        assertThat(stuck.exit()).isEqualTo(1);
        assertThat(stuck.err()).contains("No progress for a minute: tier cold", "Is its disk mounted?");
        assertThat(cold).isEmptyDirectory();
        assertThat(site.column("SELECT camera || ' ' || state FROM live_granules ORDER BY camera, begin_time"))
                .containsExactly("door stored", "door stored", "yard stored", "yard spooled", "yard spooled");
        assertThat(site.count("rejects")).isZero();
        assertThat(site.weir("status").out()).contains("transfer_failing", "priority 2: 2 blobs");
        assertThat(site.weir("explain", "yard_20260501T120020Z").out()).contains("Is its disk mounted?");

        Site.InProcess run = site.startInProcess("run");
        run.until(() -> run.err().contains("Is its disk mounted?"));
        Files.move(disk, cold, StandardCopyOption.ATOMIC_MOVE);
        run.until(() -> site.count("ledger WHERE event = 'spool_freed'") == 15);
        assertThat(run.stop().exit()).isZero();
        Audit.everyFrameStoredOnce(site, site.cameras);
        assertThat(site.weir("status", "--json").json().get("alarms").findValuesAsText("kind"))
                .containsExactly("stale");
    }

    /** Over the names of one moment, so that a frame and what it later becomes are not both counted. */
    private static long bytesIn(Path folder) throws IOException {
        List<Path> files = Folders.filesIn(folder);
        long bytes = files.stream().mapToLong(file -> file.toFile().length()).sum();
        return files.equals(Folders.filesIn(folder)) ? bytes : 0;
    }
}
