package dev.weir.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Stopwatch;
import dev.weir.catalog.WeirCatalog;
import dev.weir.catalog.sql.ViewPublisher;
import dev.weir.model.catalog.CatalogRow;
import dev.weir.model.granule.Blob;
import dev.weir.model.granule.BlobKind;
import dev.weir.model.granule.Footage;
import dev.weir.model.granule.Granule;
import dev.weir.model.granule.GranuleInput;
import dev.weir.model.granule.GranuleKey;
import dev.weir.model.granule.RoutedGranule;
import dev.weir.model.granule.Routing;
import dev.weir.model.granule.TimeSource;
import dev.weir.model.granule.Timeline;
import dev.weir.model.ledger.Copy;
import dev.weir.model.ledger.EventType;
import dev.weir.model.ledger.LedgerEvent;
import dev.weir.model.ledger.RequestTerms;
import dev.weir.model.naming.StoredNames;
import dev.weir.model.reject.Reject;
import dev.weir.model.reject.RejectCode;
import dev.weir.model.vision.DetectedObject;
import dev.weir.model.vision.Detection;
import dev.weir.model.workflow.CollectionId;
import dev.weir.services.home.Deployment;
import dev.weir.services.home.Home;
import dev.weir.workflow.WorkflowText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Stream;

/** Writes the catalog of days of footage, with no job and no blobs, for {@link LargeCatalog} and {@link RecoverySpeed}. */
final class MillionGranules {
    private static final String WORKFLOW = """
            links: {uplink: {bandwidth: 2 MB/s}}
            collections:
              - name: gate
                source: {folder: ./cameras}
                camera: {timezone: UTC}
                granule_invalidations: [{type: science_date, maximum_minutes_old: 12960}]
            """;
    private static final CollectionId GATE = new CollectionId("gate", "1");
    private static final int CAMERAS = 12;
    private static final int FRAMES = 5;
    private static final int PER_COMMIT = 10_000;
    private static final DateTimeFormatter STAMP =
            DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);

    private final BenchmarkSite site;
    private final Deployment deployment;
    private final Instant start;
    private final Random random = new Random(1);
    private Instant now = Instant.EPOCH;
    private int written;

    /** Each camera gives a chunk every ten seconds, up to the present. */
    private MillionGranules(BenchmarkSite site, int granules) throws IOException {
        this.site = site;
        deployment = site.deployment();
        start = Instant.now().minusSeconds(10L * granules / CAMERAS + 600).truncatedTo(ChronoUnit.SECONDS);
        written = granules;
    }

    /** Writes and publishes it, unless {@code site} exists. The newest granule in a hundred waits for the link. */
    static MillionGranules at(Path site, int granules) throws IOException {
        boolean exists = Files.exists(site);
        Files.createDirectories(site.resolve("cameras"));
        MillionGranules catalog = new MillionGranules(BenchmarkSite.of(site, WORKFLOW), granules);
        if (!exists) {
            Files.createDirectories(catalog.home().marker());
            catalog.deployment.remember(WorkflowText.read(site.resolve("weir.yaml")));
            catalog.write(0, granules, granules - granules / 100);
            Stopwatch time = Stopwatch.createStarted();
            catalog.publish();
            Benchmark.print(
                    "publishing all " + granules, "%.1f s", time.elapsed().toMillis() / 1000.0);
        }
        return catalog;
    }

    Home home() {
        return site.home();
    }

    void add(int granules) throws IOException {
        write(written, written + granules, 0);
        written += granules;
    }

    void publish() throws IOException {
        try (WeirCatalog catalog = deployment.openCatalog()) {
            ViewPublisher.publish(catalog);
        }
    }

    /** The chunks from {@code from} up to {@code to}. Of those from {@code waitingFrom} on, the ones without people wait in the spool. */
    private void write(int from, int to, int waitingFrom) throws IOException {
        InstantSource time = () -> now;
        site.write(time.withZone(ZoneOffset.UTC), writer -> {
            for (int first = from; first < to; first += PER_COMMIT) {
                List<CatalogRow> rows = new ArrayList<>();
                for (int n = first; n < Math.min(to, first + PER_COMMIT); n++) {
                    addChunk(n, n >= waitingFrom, rows);
                }
                writer.commit(rows);
            }
            if (from == 0) {
                writer.maintain(Instant.now().plus(Duration.ofDays(1)));
            }
        });
    }

    private void addChunk(int n, boolean mayWait, List<CatalogRow> rows) {
        String camera = "camera-" + n % CAMERAS;
        Instant begin = start.plusSeconds(10L * (n / CAMERAS));
        Instant end = begin.plusSeconds(2L * (FRAMES - 1));
        now = end.plusSeconds(4);
        String id =
                camera + "_" + STAMP.format(begin) + "_" + StoredNames.hash(n).substring(0, 8);
        GranuleKey key = new GranuleKey(GATE.name(), GATE.version(), id, 1);
        boolean person = random.nextInt(10) == 0;
        List<GranuleInput> frames = new ArrayList<>();
        List<Detection> seen = new ArrayList<>();
        for (int i = 0; i < FRAMES; i++) {
            Instant time = begin.plusSeconds(2L * i);
            String name = STAMP.format(time) + ".jpg";
            frames.add(new GranuleInput(hex(16), "/cameras/" + camera + "/" + name, name, time, TimeSource.PATH));
            if (person) {
                seen.add(new Detection(
                        key,
                        camera,
                        name,
                        time,
                        new DetectedObject("person", 0.8f, 100, 50, 80, 200),
                        "object_detector"));
            }
        }
        List<Blob> blobs = List.of(
                new Blob("frames.tar", BlobKind.PRIMARY, 500_000, hex(32)),
                new Blob("detections.parquet", BlobKind.DERIVED, 4_000, hex(32)),
                new Blob("thumbnail.jpg", BlobKind.DERIVED, 12_000, hex(32)));
        Routing routing =
                person ? new Routing(1, "hot", "route 1: human_percent >= 5") : new Routing(2, "cold", "route 2");
        Granule granule = new Granule(
                key,
                "local",
                new Timeline(begin, end, end, null, end.plusSeconds(1), end.plusSeconds(3)),
                new Footage(camera, FRAMES, person ? Map.of("person", FRAMES) : Map.of(), person ? 100 : 0, false),
                null,
                blobs,
                frames,
                id);
        rows.add(CatalogRow.of(new RoutedGranule(granule, routing), seen));
        for (Blob blob : mayWait && !person ? List.<Blob>of() : blobs) {
            String tier = blob.kind() == BlobKind.PRIMARY ? routing.tier() : "hot";
            Copy copy = new Copy(blob.name(), tier, "ingest1", "gate/1/" + id + "/ingest1." + blob.name());
            for (EventType step : List.of(EventType.STORED, EventType.SPOOL_FREED)) {
                rows.add(CatalogRow.of(LedgerEvent.ofCopy(
                        step,
                        key,
                        copy,
                        "file:///tiers/" + tier + "/" + copy.objectKey(),
                        now,
                        now.plusSeconds(2),
                        routing.reason())));
            }
        }
        if (n % 25_000 == 100) {
            String operation = UUID.nameUUIDFromBytes(id.getBytes(UTF_8)).toString();
            Copy copy = new Copy("frames.tar", routing.tier(), "ingest1", "gate/1/" + id + "/ingest1.frames.tar");
            Stream.of(
                            LedgerEvent.ofCopy(EventType.TRANSFER_FAILED, key, copy, null, now, now, "503"),
                            LedgerEvent.ofGranule(EventType.HELD, operation + "-hold", key, "analyst", now, null),
                            LedgerEvent.ofGranule(EventType.POPULATE_REQUESTED, operation, key, "analyst", now, null)
                                    .on(new RequestTerms("hot", 86_400_000, null)))
                    .map(CatalogRow::of)
                    .forEach(rows::add);
        }
        if (n % 10_000 == 0) {
            rows.add(CatalogRow.of(new Reject(
                    GATE,
                    "/cameras/" + camera + "/bad-" + n + ".jpg",
                    hex(16),
                    1,
                    camera,
                    begin,
                    RejectCode.TRUNCATED_IMAGE,
                    "it is cut short",
                    now)));
        }
    }

    private String hex(int bytes) {
        byte[] noise = new byte[bytes];
        random.nextBytes(noise);
        return HexFormat.of().formatHex(noise);
    }
}
