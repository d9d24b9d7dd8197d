package dev.weir.workflow;

import dev.weir.model.workflow.LinkSpec;
import dev.weir.workflow.WorkflowKey.Group;
import dev.weir.workflow.WorkflowKey.Setting;
import dev.weir.workflow.WorkflowKey.Shape;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The keys outside collections, and the register of all keys in the manual's order. A declared key is known to the
 * checks, the schema and the manual; {@code WorkflowDocsTest} says how to bring the copies in docs/ up to date.
 */
final class WorkflowKeys {
    private static final KeyList KEYS = new KeyList();

    static final Setting<String> SITE =
            KEYS.setting("site", ValueType.NAME, "local", "Where this job runs. It is recorded with every granule.");
    static final Group CATALOG = KEYS.group(
            "catalog",
            Shape.PROPERTIES,
            "Iceberg catalog properties, such as type and uri. By default, SQLite in the home.");

    static final Setting<Optional<Duration>> CATALOG_RETENTION = KEYS.setting(
            "catalog_retention",
            ValueType.durationOrNever("10s", "36500d"),
            "365d",
            "How long the catalog keeps the rows of a granule that has rolled off, and of operations and alarms that are over.");
    static final Group MIRROR = KEYS.group(
            "mirror",
            Shape.PROPERTIES,
            "The Iceberg properties of a central catalog, to which this site appends its rows over uplink. By default, none.");
    static final S3Keys S3 = S3Keys.declare(
            KEYS, "s3", "How to reach S3, for the spool, the tiers, the warehouse and what events refer to.");

    static final Group SPOOL = KEYS.group("spool", Shape.SECTION, "Where blobs wait for their first tier.");
    static final Setting<URI> SPOOL_URI = KEYS.optional(
            "spool.uri", ValueType.PLACE, "The spool's folder or S3 prefix. By default, spool in the home.");
    static final Setting<Optional<Long>> SPOOL_CAPACITY =
            KEYS.setting("spool.capacity", ValueType.SIZE_LIMIT, ValueType.UNLIMITED, "How much the spool may hold.");

    static final Group LINKS =
            KEYS.group("links", Shape.NAMED, "Shared ways to tiers, by name. The link uplink always exists.");
    static final Setting<Optional<Long>> BANDWIDTH = KEYS.setting(
            "links.NAME.bandwidth",
            ValueType.RATE_LIMIT,
            ValueType.UNLIMITED,
            "The limit for all tiers behind this link together.");

    static final Setting<Boolean> SHIPS = KEYS.setting(
            "links.NAME.mode",
            ValueType.oneOf(List.of("network", "ship"), word -> word.equalsIgnoreCase("ship")),
            "network",
            "With ship, blobs leave the spool on disks.");
    static final Group TIERS = KEYS.group(
            "tiers",
            Shape.LIST,
            "Places for blobs, fastest first. Users read from the first. By default, hot and cold.");
    static final Setting<String> TIER_NAME =
            KEYS.required("tiers[].name", ValueType.NAME, "What routes call the tier.");
    static final Setting<URI> TIER_URI = KEYS.optional(
            "tiers[].uri", ValueType.PLACE, "The tier's folder or S3 prefix. By default, tiers/NAME in the home.");
    static final Setting<String> TIER_LINK =
            KEYS.setting("tiers[].link", ValueType.NAME, LinkSpec.UPLINK, "The link that leads to the tier.");

    static final Setting<Optional<Long>> TIER_CAPACITY = KEYS.setting(
            "tiers[].capacity",
            ValueType.SIZE_LIMIT,
            ValueType.UNLIMITED,
            "How much the tier may hold. Near it, granules go early to the next tier; with no such tier, transfers wait.");
    static final Setting<Boolean> TIER_DESCRIBED = KEYS.setting(
            "tiers[].describe",
            ValueType.FLAG,
            "true",
            "Whether the job keeps a copy of the catalog in the tier, from which a lost catalog can be rebuilt.");
    static final TieringKeys TIERING = TieringKeys.declare(
            KEYS,
            KEYS.group(
                    "tiers[].tiering",
                    Shape.SECTION_OR_NONE,
                    "What happens to a granule after some time in the tier. By default, nothing."));

    static final Setting<String> STORAGE_CLASS = KEYS.optional(
            "tiers[].storage_class",
            ValueType.STORAGE_CLASS,
            "The S3 storage class of the tier's blobs, such as STANDARD_IA or GLACIER. By default, the bucket's.");
    static final S3Keys TIER_S3 =
            S3Keys.declare(KEYS, "tiers[].s3", "Takes the place of the workflow's s3, as a whole, for this tier.");

    static final Setting<URI> WEBHOOK = KEYS.optional(
            "webhook",
            UrlValues.WEBHOOK,
            "Is told of alarms, and of the roll-offs of every collection that names no rolloff.webhook.");

    private static final List<WorkflowKey> ALL = Stream.of(
                    KEYS,
                    CollectionKeys.KEYS,
                    SourceKeys.KEYS,
                    CameraKeys.KEYS,
                    FilterKeys.KEYS,
                    GranuleKeys.KEYS,
                    RolloffKeys.KEYS,
                    AlarmKeys.KEYS)
            .flatMap(KeyList::stream)
            .toList();

    private WorkflowKeys() {}

    static List<WorkflowKey> all() {
        return ALL;
    }

    /** The keys of the mapping at {@code parent}. */
    static List<WorkflowKey> within(String parent) {
        return ALL.stream().filter(key -> key.parent().equals(parent)).toList();
    }
}
