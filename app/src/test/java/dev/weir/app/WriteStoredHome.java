package dev.weir.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.testing.Folders;
import dev.weir.testing.Samples;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.flink.api.common.JobID;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.jobgraph.SavepointRestoreSettings;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.junit.jupiter.api.Test;

/** Writes a new archive for {@link StoredHomeIT}. It runs only when it is named. */
class WriteStoredHome extends WithStoredHome {
    private static final String SIZE = """
            import weir

            @weir.filter(columns={"run": int}, rows={"file": str, "bytes": int})
            def size(granule, out):
                for file in granule.files:
                    out.row(file=file.name, bytes=file.path.stat().st_size)
                out.columns(run=%d)
                out.blob("note.txt", b"measured")
            """;

    /** It has stored, spooled, held, reprocessed and purged granules, a filter's results, a reject, timers, and an open chunk. */
    @Test
    void write() throws Exception {
        DrawnCameras.write(site.cameras.resolve("door"), 0, 2, DrawnCameras::withPerson);
        DrawnCameras.write(site.cameras.resolve("yard"), 0, 2, DrawnCameras::withoutPerson);
        DrawnCameras.write(site.cameras.resolve("purged"), 0, 2, DrawnCameras::withPerson);
        Files.writeString(site.cameras.resolve("yard/20260501_120005.jpg"), "no picture");
        ProviderFolder provider = new ProviderFolder(site);
        for (String id : List.of("held", "purged")) {
            Files.writeString(provider.folder.resolve(id + ".json"), provider.record("RAIN", id, Samples.NOON));
        }
        Files.writeString(FILTER, SIZE.formatted(1));
        Path workflow = workflow("10s", "ship");
        site.runOnce(workflow);
        Files.writeString(FILTER, SIZE.formatted(2));
        site.weir("reprocess", "held", "--filter", "size", "--json").json();
        site.weir("hold", "held", "--json").json();
        site.weir("delete", "--where", "starts_with(granule_id, 'purged')", "--now", "--json")
                .json();
        site.runOnce(workflow);
        Thread.sleep(11_000);
        site.runOnce(workflow);
        try (MiniCluster cluster = cluster()) {
            JobID job = submit(cluster, workflow("never", "ship"), SavepointRestoreSettings.none());
            await().atMost(Duration.ofMinutes(1))
                    .ignoreExceptions()
                    .until(() -> cluster.triggerCheckpoint(job).get() != null);
            DrawnCameras.write(site.cameras.resolve("door"), 20, 22, DrawnCameras::withPerson);
            await().atMost(Duration.ofMinutes(1))
                    .until(() ->
                            Folders.filesIn(site.home.resolve("spool/inbox")).size() == 2);
            Thread.sleep(3000);
            cluster.triggerSavepoint(job, "file:" + PLACE.resolve("savepoints"), true, SavepointFormatType.CANONICAL)
                    .get();
        }
        assertThat(site.count("ledger WHERE event = 'purged'")).isEqualTo(2);
        assertThat(site.count("granules")).isEqualTo(3);
        assertThat(site.count("results WHERE filter_id = 'size' AND status = 'ok'"))
                .isEqualTo(2);
        Files.write(PLACE.resolve("facts.txt"), site.column(FACTS));
        Path archive = Files.createDirectories(ARCHIVES).resolve(System.getProperty("weir.storedHome") + ".tar.gz");
        tar(
                "-czf",
                archive.toString(),
                "--owner=0",
                "--group=0",
                "--numeric-owner",
                "--exclude=tmp",
                "--exclude=logs",
                "--exclude=__pycache__",
                "--exclude=scratch",
                "--exclude=*.out",
                "--exclude=*.err",
                ".");
    }
}
