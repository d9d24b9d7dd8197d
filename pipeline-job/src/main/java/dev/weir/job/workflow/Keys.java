package dev.weir.job.workflow;

import dev.weir.connectors.capture.PathPattern;
import dev.weir.job.workflow.Key.Group;
import dev.weir.job.workflow.Key.Setting;
import dev.weir.job.workflow.Key.Shape;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Stream;

/**
 * Every key of the workflow file, in the manual's order. A key declared here is known to the checks, the schema and
 * the manual; {@code WorkflowDocsTest} says how to bring the copies in docs/ up to date.
 */
final class Keys {
    private static final List<Key> ALL = new ArrayList<>();

    static final String UPLINK = "uplink";

    static final Setting<String> SITE =
            setting("site", Kind.NAME, "local", "Where this job runs. It is recorded with every granule.");
    static final Group CATALOG = group(
            "catalog",
            Shape.PROPERTIES,
            "Iceberg catalog properties, such as type and uri. By default, SQLite in the home.");

    static final S3Keys S3 =
            s3("s3", "How to reach S3, for the spool, the tiers, the warehouse and what events refer to.");

    static final Group SPOOL = group("spool", Shape.SECTION, "Where blobs wait for their first tier.");
    static final Setting<URI> SPOOL_URI =
            optional("spool.uri", Kind.PLACE, "The spool's folder or S3 prefix. By default, spool in the home.");
    static final Setting<OptionalLong> SPOOL_CAPACITY =
            setting("spool.capacity", Kind.SIZE_LIMIT, Kind.UNLIMITED, "How much the spool may hold.");

    static final Group LINKS =
            group("links", Shape.NAMED, "Shared ways to tiers, by name. The link uplink always exists.");
    static final Setting<OptionalLong> BANDWIDTH = setting(
            "links.NAME.bandwidth",
            Kind.RATE_LIMIT,
            Kind.UNLIMITED,
            "The limit for all tiers behind this link together.");

    static final Group TIERS = group(
            "tiers",
            Shape.LIST,
            "Places for blobs, fastest first. Users read from the first. By default, hot and cold.");
    static final Setting<String> TIER_NAME = required("tiers[].name", Kind.NAME, "What routes call the tier.");
    static final Setting<URI> TIER_URI =
            optional("tiers[].uri", Kind.PLACE, "The tier's folder or S3 prefix. By default, tiers/NAME in the home.");
    static final Setting<String> TIER_LINK =
            setting("tiers[].link", Kind.NAME, UPLINK, "The link that leads to the tier.");

    static final Setting<String> STORAGE_CLASS = optional(
            "tiers[].storage_class",
            Kind.STORAGE_CLASS,
            "The S3 storage class of the tier's blobs, such as STANDARD_IA or GLACIER. By default, the bucket's.");
    static final S3Keys TIER_S3 = s3("tiers[].s3", "Takes the place of the workflow's s3, as a whole, for this tier.");

    static final Group COLLECTIONS = add(
            new Group("collections", Shape.LIST, true, "Streams of granules. No two have the same name and version."));
    static final Setting<String> COLLECTION_NAME =
            required("collections[].name", Kind.NAME, "The collection's name in the catalog.");
    static final Setting<String> VERSION =
            setting("collections[].version", Kind.NAME, "1", "The collection's version, kept as it is spelled.");

    static final Group SOURCE = add(
            new Group("collections[].source", Shape.SECTION, true, "Where the input comes from: a folder or kafka."));
    static final Setting<Path> FOLDER = optional(
            "collections[].source.folder",
            Kind.FOLDER,
            "The folder to watch, with its subfolders. Weir never changes it.");
    static final Setting<Duration> SETTLE = setting(
            "collections[].source.settle",
            Kind.DURATION,
            "10s",
            "How long a file that does not look whole must stay unchanged before it is read all the same.");

    static final Group KAFKA = group("collections[].source.kafka", Shape.SECTION, "A topic of camera events.");
    static final Setting<String> BOOTSTRAP =
            required("collections[].source.kafka.bootstrap", Kind.BROKERS, "The brokers to ask first.");
    static final Setting<String> TOPIC = required("collections[].source.kafka.topic", Kind.TOPIC, "The topic.");
    static final Group KAFKA_PROPERTIES = group(
            "collections[].source.kafka.properties",
            Shape.PROPERTIES,
            "The Kafka client's own properties, such as those for TLS and SASL.");
    static final Group ALLOWED_SOURCES = group(
            "collections[].allowed_sources",
            Shape.VALUES,
            "The only folders and S3 prefixes that events may make Weir read from. By default, none.");

    static final Group CAMERA =
            group("collections[].camera", Shape.SECTION, "How frames are read and cut into granules.");
    static final Setting<Duration> CHUNK = setting(
            "collections[].camera.chunk",
            Kind.duration("1s", "1h"),
            "10s",
            "The length of a granule. Windows are aligned to the epoch.");
    static final Setting<ZoneId> TIMEZONE = optional(
            "collections[].camera.timezone",
            Kind.TIMEZONE,
            "The zone of times that state none, such as Europe/Berlin or +02:00. By default, the system's.");
    static final Setting<Double> MIN_CONFIDENCE = setting(
            "collections[].camera.min_confidence",
            Kind.FRACTION,
            "0.35",
            "Detections below this confidence are dropped.");
    static final Setting<String> PATH_PATTERN = optional(
            "collections[].camera.path_pattern",
            Kind.of("a path pattern", Map.of("type", "string"), text -> {
                PathPattern.parse(text);
                return text;
            }),
            "Says where the camera and the time stand in a frame's path. By default, Weir works them out.");
    static final Setting<Long> MAX_FRAME_SIZE =
            setting("collections[].camera.max_frame_size", Kind.SIZE, "64 MB", "A larger file is rejected.");
    static final Setting<Long> MAX_PIXELS = setting(
            "collections[].camera.max_pixels",
            Kind.wholeNumber(1, Integer.MAX_VALUE),
            "120000000",
            "A frame with more pixels is rejected.");

    static final Group ROUTES = group(
            "collections[].routes",
            Shape.LIST,
            "Each granule takes the first route that it matches. By default, footage with people goes first.");
    static final Setting<String> WHEN = optional(
            "collections[].routes[].when",
            Kind.CONDITION,
            "A CEL expression over the granule's columns. Without it, the route matches every granule.");
    static final Setting<Long> PRIORITY =
            required("collections[].routes[].priority", Kind.wholeNumber(1, 1_000_000), "A lower number moves first.");
    static final Setting<String> ROUTE_TIER =
            required("collections[].routes[].tier", Kind.NAME, "The tier that takes the granule's primary blobs.");

    static {
        Stream.of(
                        "mirror",
                        "tiers[].capacity",
                        "tiers[].tiering",
                        "collections[].source.cmr",
                        "collections[].camera.model",
                        "collections[].tiering",
                        "collections[].granules",
                        "collections[].granule_invalidations",
                        "collections[].rolloff")
                .forEach(path -> add(new Key.Unsupported(path)));
    }

    private Keys() {}

    static List<Key> all() {
        return List.copyOf(ALL);
    }

    /** The supported keys of the mapping at {@code parent}. */
    static List<Key> within(String parent) {
        return ALL.stream()
                .filter(key -> key.parent().equals(parent) && !(key instanceof Key.Unsupported))
                .toList();
    }

    private static S3Keys s3(String path, String description) {
        return new S3Keys(
                group(path, Shape.SECTION, description),
                optional(path + ".endpoint", Kind.ENDPOINT, "The server. By default, $AWS_ENDPOINT_URL, else AWS."),
                optional(path + ".region", Kind.TEXT, "By default, the AWS SDK's, such as $AWS_REGION."),
                optional(
                        path + ".path_style",
                        Kind.FLAG,
                        "Whether the bucket goes in the path and not in the host. By default, only with an endpoint."),
                optional(path + ".access_key_id", Kind.TEXT, "By default, the AWS SDK's usual credentials."),
                optional(path + ".secret_access_key", Kind.TEXT, "Take it from a variable."));
    }

    private static <T> Setting<T> setting(String path, Kind<T> kind, String fallback, String description) {
        return add(new Setting<>(path, kind, false, fallback, description));
    }

    private static <T> Setting<T> optional(String path, Kind<T> kind, String description) {
        return add(new Setting<>(path, kind, false, null, description));
    }

    private static <T> Setting<T> required(String path, Kind<T> kind, String description) {
        return add(new Setting<>(path, kind, true, null, description));
    }

    private static Group group(String path, Shape shape, String description) {
        return add(new Group(path, shape, false, description));
    }

    private static <K extends Key> K add(K key) {
        ALL.add(key);
        return key;
    }
}
