package dev.weir.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.weir.catalog.CatalogSettings;
import dev.weir.catalog.WeirCatalog;
import dev.weir.catalog.file.DataFiles;
import dev.weir.catalog.mirror.IcebergMirror;
import dev.weir.catalog.table.WeirTable;
import dev.weir.model.catalog.Mirror;
import dev.weir.model.store.TransferPacer;
import dev.weir.services.home.Deployment;
import dev.weir.services.home.Home;
import dev.weir.testing.Folders;
import dev.weir.testing.LocalServices;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotChanges;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two sites and a centre, with S3 and PostgreSQL behind a thin link. South's dull footage goes by disk. */
class CentreIT {
    private static final String STORES = """
            s3: {endpoint: '%s', region: us-east-1, access_key_id: weir, secret_access_key: %s}
            %s: {uri: '%s', jdbc.user: weir, jdbc.password: %2$s, warehouse: 's3://weir/warehouse'}
            tiers: [{name: hot, uri: 's3://weir/hot'}, {name: cold, uri: 's3://weir/cold', link: %s}]
            """;

    @Test
    void throughAnOutageAndBack(@TempDir Path root) throws Exception {
        try (LocalServices services = new LocalServices(Files.createDirectories(root.resolve("services")));
                ThinLink link = new ThinLink(1_000_000);
                Site centre = new Site(root.resolve("centre"));
                Site north = new Site(root.resolve("north"));
                Site south = new Site(root.resolve("south"))) {
            services.run("start", "s3", "postgres");
            String s3 = services.s3().endpoint().toString();
            Path central = Files.writeString(
                    centre.root.resolve("weir.yaml"),
                    "site: centre\ncollections: []\n"
                            + STORES.formatted(s3, LocalServices.PASSWORD, "catalog", services.postgres(), "uplink"));
            String farS3 = link.to(s3);
            String farDatabase = link.to(services.postgres());
            Function<String, String> far =
                    cold -> STORES.formatted(farS3, LocalServices.PASSWORD, "mirror", farDatabase, cold);
            String atNorth =
                    north.workflow("site: north\nlinks: {uplink: {bandwidth: 400 kB/s}}\n" + far.apply("uplink"), "");
            String atSouth = south.workflow("site: south\nlinks: {post: {mode: ship}}\n" + far.apply("post"), "");
            DrawnCameras.write(north.cameras.resolve("north-yard"), 0, 4, DrawnCameras::withoutPerson);
            DrawnCameras.write(south.cameras.resolve("south-yard"), 0, 4, DrawnCameras::withoutPerson);
            Site.InProcess hub = centre.startInProcess("run", central.toString());
            Site.Running first = north.start("run", atNorth);
            Site.InProcess second = south.startInProcess("run", atSouth);
            first.until(() -> north.count("ledger WHERE event = 'spool_freed'") == 3);
            second.until(() -> south.count("ledger WHERE event = 'spool_freed'") == 2);

            assertThat(north.weir("check", atNorth).out()).contains("last heard from this site");
            String asWritten = Files.readString(Path.of(atNorth));
            Path mistaken = north.root.resolve("mistaken.yaml");
            Files.writeString(mistaken, asWritten.replace("site: north", "site: centre"));
            assertThat(north.weir("check", mistaken.toString()).out()).contains("Give this site another name");
            Files.writeString(mistaken, asWritten.replace("weir/warehouse", "weir/warehose"));
            assertThat(north.weir("check", mistaken.toString()).out()).contains("tables lie in s3://weir/warehouse,");
            try (Mirror fast = new IcebergMirror(
                    "east",
                    settingsOf(north),
                    settingsOf(centre),
                    Clock.offset(Clock.systemUTC(), Duration.ofMinutes(2)))) {
                assertThatThrownBy(() -> fast.exchange(TransferPacer.UNLIMITED))
                        .hasMessageContaining("they must agree within 25s");
            }
            link.cut();
            Instant cutAt = Instant.now();
            DrawnCameras.write(north.cameras.resolve("north-yard"), 18, 22, DrawnCameras::withoutPerson);
            DrawnCameras.write(south.cameras.resolve("south-yard"), 36, 40, DrawnCameras::withoutPerson);
            first.until(() -> north.count("granules") == 3);
            first.killDashNine();
            DrawnCameras.write(north.cameras.resolve("north-door"), 58, 62, DrawnCameras::withPerson);
            north.keepLog();
            Site.InProcess again = north.startInProcess("run", atNorth);
            again.until(() -> north.count("granules") == 5
                    && north.weir("status").out().contains("rows do not reach the central catalog"));
            assertThat(centre.count("granules")).isEqualTo(2);
            String stranded = centre.column(
                            "SELECT granule_id FROM live_granules WHERE site = 'south' AND state = 'spooled'")
                    .get(0);
            centre.weir("move", "--where", "site = 'north'", "--to", "hot", "--json")
                    .json();
            assertThat(centre.weir("status").out())
                    .containsPattern("north +20\\S+Z +1 .* 1\n")
                    .containsPattern("south +20\\S+Z +1 +1 ");
            assertThat(centre.weir("explain", stranded).out())
                    .contains("The site south sends its blobs", "on the link south/");

            link.mend();
            Site.Result fetched = centre.weir(
                    "populate", stranded, "--to", root.resolve("fetched").toString());
            // The command gives up on a slow site; said again, it waits again and adds no hold.
            Site.Result held = await().atMost(Site.PATIENCE)
                    .pollInSameThread()
                    .until(
                            () -> centre.weir("hold", "--where", "site = 'south'"),
                            result -> !result.err().contains("has not reached"));

            assertThat(fetched.exit()).as(fetched.err()).isZero();
            assertThat(fetched.err()).contains("waiting for the site south");
            assertThat(Folders.filesIn(root.resolve("fetched")))
                    .filteredOn(file -> file.toString().endsWith(".jpg"))
                    .hasSizeGreaterThanOrEqualTo(4);
            assertThat(held.exit()).as(held.err()).isZero();
            assertThat(south.count("holds")).isEqualTo(2);
            String disk = Files.createDirectories(root.resolve("disk")).toString();
            assertThat(south.weir("ship", "export", disk).out()).contains("2 blobs");
            assertThat(centre.weir("ship", "import", disk).out()).contains("of south: 2 blobs stored");
            second.until(
                    () -> Folders.filesIn(south.home.resolve("spool/blobs")).isEmpty());
            hub.until(() -> centre.count("ledger WHERE event = 'spool_freed'") == 21
                    && centre.count("operations WHERE status = 'succeeded'") == 2);

            rowsCameFirst(centre, cutAt);
            assertThat(north.column("""
                    SELECT if(blob = 'thumbnail.jpg', 0, priority) AS turn FROM ledger JOIN blobs USING (granule_id, blob)
                    WHERE event = 'stored' AND granule_id IN (SELECT granule_id FROM granules WHERE written_at > '%s') ORDER BY started_at, turn
                    """.formatted(cutAt)))
                    .containsExactly("0", "0", "0", "0", "1", "1", "1", "1", "2", "2", "2", "2");
            for (String rows : List.of(
                    "SELECT granule_id FROM granules", "SELECT (granule_id, frame, x)::VARCHAR FROM detections")) {
                assertThat(centre.column(rows))
                        .isNotEmpty()
                        .containsExactlyInAnyOrderElementsOf(Iterables.concat(north.column(rows), south.column(rows)));
            }
            assertThat(centre.column("SELECT event FROM ledger WHERE site = 'centre'"))
                    .containsExactly("workflow_started");
            Site.Result verified = centre.weir("verify");
            assertThat(verified.exit()).isZero();
            assertThat(verified.out()).doesNotContain("Not checked");
            assertThat(north.home.resolve("logs/weir.log")).content().doesNotContain(LocalServices.PASSWORD);
        }
    }

    private static void rowsCameFirst(Site centre, Instant cutAt) throws IOException {

        Instant lastRow = Instant.MIN;
        try (WeirCatalog catalog = WeirCatalog.open(settingsOf(centre))) {
            Table granules = catalog.load(WeirTable.GRANULES);
            for (Snapshot commit : granules.snapshots()) {
                try (CloseableIterable<Record> rows = DataFiles.read(
                        granules,
                        Lists.newArrayList(SnapshotChanges.builderFor(granules)
                                .snapshot(commit)
                                .build()
                                .addedDataFiles()))) {
                    if (commit.operation().equals("append")
                            && Iterables.any(rows, row -> row.getField("site").equals("north"))) {
                        lastRow = Instant.ofEpochMilli(commit.timestampMillis());
                    }
                }
            }
        }
        assertThat(lastRow).isAfter(cutAt);
        assertThat(centre.column(
                        "SELECT started_at > '%s' FROM ledger WHERE site = 'north' AND event = 'stored' AND reason LIKE 'priority%%' AND event_time > '%s'"
                                .formatted(lastRow, cutAt)))
                .hasSize(12)
                .containsOnly("true");
    }

    private static CatalogSettings settingsOf(Site site) throws IOException {
        Home home = new Home(site.home);
        return Deployment.of(home, home.requireLastWorkflow()).catalogSettings();
    }
}
