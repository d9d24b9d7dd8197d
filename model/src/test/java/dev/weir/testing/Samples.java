package dev.weir.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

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
import dev.weir.model.ledger.CopyEvent;
import dev.weir.model.ledger.EventType;
import dev.weir.model.ledger.GranuleEvent;
import dev.weir.model.ledger.LedgerEvent;
import dev.weir.model.ledger.ReducedContent;
import dev.weir.model.ledger.RequestTerms;
import dev.weir.model.naming.StoredNames;
import dev.weir.model.workflow.AlarmSpec;
import dev.weir.model.workflow.CameraSpec;
import dev.weir.model.workflow.CollectionId;
import dev.weir.model.workflow.CollectionSpec;
import dev.weir.model.workflow.FolderSpec;
import dev.weir.model.workflow.LinkSpec;
import dev.weir.model.workflow.ModelSpec;
import dev.weir.model.workflow.RolloffSpec;
import dev.weir.model.workflow.Route;
import dev.weir.model.workflow.S3Spec;
import dev.weir.model.workflow.SourceSpec;
import dev.weir.model.workflow.SpoolSpec;
import dev.weir.model.workflow.TierSpec;
import dev.weir.model.workflow.Workflow;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Small, valid values for tests that care about only a part of them. */
public final class Samples {
    public static final Instant NOON = Instant.parse("2026-05-01T12:00:00Z");
    public static final CollectionId GATE = new CollectionId("gate", "1");

    private Samples() {}

    public static CameraSpec camera() {
        return camera(Duration.ofSeconds(10), ZoneOffset.UTC, false, 0.35, null, 64_000_000, 120_000_000, 2, null);
    }

    /** With no preset, true clocks, and the built-in model on every frame. */
    public static CameraSpec camera(
            Duration chunk,
            ZoneId zone,
            boolean systemZone,
            double minConfidence,
            String pattern,
            long maxBytes,
            long maxPixels,
            double detectFps,
            Duration gap) {
        return new CameraSpec(
                chunk,
                zone,
                systemZone,
                minConfidence,
                pattern,
                maxBytes,
                maxPixels,
                detectFps,
                gap,
                null,
                Map.of(),
                ModelSpec.BUILT_IN,
                null,
                false);
    }

    public static CollectionSpec collection(Path folder) {
        return cameras(
                GATE.name(),
                GATE.version(),
                new FolderSpec(folder.toUri(), Duration.ofSeconds(10), FolderSpec.AfterStored.KEEP),
                camera(),
                List.of(new Route("human_percent >= 5", 1, "hot"), new Route(null, 2, "cold")));
    }

    public static CollectionSpec cameras(
            String name, String version, SourceSpec source, CameraSpec camera, List<Route> routes) {
        return new CollectionSpec(
                name,
                version,
                source,
                CollectionSpec.Intake.FRAMES,
                camera,
                routes,
                Scenes.spec(false),
                RolloffSpec.NONE,
                Map.of(),
                null);
    }

    /** The tiers hot and cold behind the link uplink, and one collection, all below {@code root}. */
    public static Workflow workflow(Path root, Long spoolCapacity, Long bytesPerSecond) {
        return new Workflow(
                "local",
                Map.of(),
                S3Spec.SDK_DEFAULTS,
                new SpoolSpec(root.resolve("spool").toUri(), spoolCapacity),
                List.of(new LinkSpec("uplink", bytesPerSecond, false)),
                List.of(
                        TierSpec.inFolder("hot", root.resolve("hot").toUri(), "uplink"),
                        TierSpec.inFolder("cold", root.resolve("cold").toUri(), "uplink")),
                List.of(collection(root.resolve("cameras"))),
                AlarmSpec.NONE,
                Map.of(),
                null);
    }

    /** With this roll-off for each collection. */
    public static Workflow withRolloff(Workflow site, RolloffSpec rolloff) {
        List<CollectionSpec> collections = site.collections().stream()
                .map(each -> new CollectionSpec(
                        each.name(),
                        each.version(),
                        each.source(),
                        each.intake(),
                        each.camera(),
                        each.routes(),
                        each.granules(),
                        rolloff,
                        each.tiering(),
                        each.filters()))
                .toList();
        return new Workflow(
                site.site(),
                site.catalog(),
                site.s3(),
                site.spool(),
                site.links(),
                site.tiers(),
                collections,
                site.alarms(),
                site.mirror(),
                null);
    }

    public static Workflow withAlarms(Workflow site, AlarmSpec alarms) {
        return new Workflow(
                site.site(),
                site.catalog(),
                site.s3(),
                site.spool(),
                site.links(),
                site.tiers(),
                site.collections(),
                alarms,
                site.mirror(),
                null);
    }

    /** The bytes that {@link #granule} describes for one of its blobs. */
    public static byte[] content(String granuleId, String blob) {
        return (granuleId + "/" + blob).getBytes(UTF_8);
    }

    /** A chunk of one frame, with the primary blob frames.tar and the derived blob thumbnail.jpg. */
    public static RoutedGranule granule(String id, Instant begin, int priority, String tier) {
        Granule granule = new Granule(
                new GranuleKey(GATE.name(), GATE.version(), id, 1),
                "local",
                new Timeline(begin, begin, begin, null, NOON, NOON),
                new Footage("north", 1, Map.of("person", 1), 100, false),
                null,
                List.of(blob(id, "frames.tar", BlobKind.PRIMARY), blob(id, "thumbnail.jpg", BlobKind.DERIVED)),
                List.of(new GranuleInput(
                        "frame-" + id, "/cameras/north/" + id + ".jpg", id + ".jpg", begin, TimeSource.PATH)),
                id + ".spooled");
        return new RoutedGranule(granule, new Routing(priority, tier, "route " + priority));
    }

    public static CopyEvent event(EventType type, GranuleKey granule, Copy copy, Instant time) {
        return LedgerEvent.ofCopy(type, granule, copy, "file:///" + copy.objectKey(), time, time, "for a test");
    }

    /** Any event that the fold takes, about one of a few copies, holds and operations. */
    public static LedgerEvent anyEvent(GranuleKey granule, List<Blob> blobs, Random random) {
        Instant time = NOON.plusSeconds(random.nextInt(99));
        if (random.nextInt(3) == 0) {
            return anyWish(granule, time, random);
        }
        if (random.nextInt(4) == 0) {
            List<EventType> types = List.of(
                    EventType.HELD, EventType.UNHELD, EventType.IDENTIFIED, EventType.SPARED, EventType.ROLLED_OFF);
            return LedgerEvent.ofGranule(
                    types.get(random.nextInt(types.size())),
                    "operation" + random.nextInt(2),
                    granule,
                    "someone",
                    time,
                    null);
        }
        List<EventType> types = List.of(
                EventType.STORED,
                EventType.STORED,
                EventType.STORED,
                EventType.COPY_LOST,
                EventType.COPY_DELETED,
                EventType.SPOOL_FREED,
                EventType.TRANSFER_FAILED);
        String tier = random.nextBoolean() ? "hot" : "cold";
        Blob blob = blobs.get(random.nextInt(blobs.size()));
        boolean reduced = blob.kind() == BlobKind.PRIMARY && random.nextInt(3) == 0;
        String order = reduced ? "reduced" : "ingest" + random.nextInt(2);
        EventType type = types.get(random.nextInt(types.size()));
        return event(type, granule, new Copy(blob.name(), tier, order, tier + "/" + order), time)
                .holding(reduced && type == EventType.STORED ? new ReducedContent("keep_every=2", 1, "half") : null);
    }

    /** A step of a populate or a move, or a demotion. A lease lasts a minute or a century. */
    private static LedgerEvent anyWish(GranuleKey granule, Instant time, Random random) {
        List<EventType> types = List.of(
                EventType.POPULATE_REQUESTED,
                EventType.POPULATE_REQUESTED,
                EventType.LEASE_EXTENDED,
                EventType.LEASE_RELEASED,
                EventType.MOVE_REQUESTED,
                EventType.MOVE_REQUESTED,
                EventType.MOVE_RELEASED,
                EventType.REQUEST_STARTED,
                EventType.REQUEST_FULFILLED,
                EventType.REQUEST_FULFILLED,
                EventType.REQUEST_FAILED,
                EventType.REQUEST_CANCELLED,
                EventType.DEMOTION_ORDERED);
        EventType type = types.get(random.nextInt(types.size()));
        boolean ofMove = type.name().startsWith("REQUEST")
                ? random.nextBoolean()
                : type.name().startsWith("MOVE");
        String tier = random.nextBoolean() ? "hot" : "cold";
        String operation = ofMove ? "move to " + tier : "populate" + random.nextInt(2);
        GranuleEvent event = LedgerEvent.ofGranule(
                type, type == EventType.DEMOTION_ORDERED ? null : operation, granule, "someone", time, null);
        Duration lease = random.nextInt(3) > 0 ? Duration.ofMinutes(1) : Duration.ofDays(36_500);
        return switch (type) {
            case POPULATE_REQUESTED, LEASE_EXTENDED -> event.on(new RequestTerms("hot", lease.toMillis(), null));
            case MOVE_REQUESTED, DEMOTION_ORDERED -> event.on(new RequestTerms(tier, 0, null));
            default -> event;
        };
    }

    public static Blob blob(String granuleId, String name, BlobKind kind) {
        byte[] content = content(granuleId, name);
        return new Blob(name, kind, content.length, StoredNames.sha256(content));
    }
}
