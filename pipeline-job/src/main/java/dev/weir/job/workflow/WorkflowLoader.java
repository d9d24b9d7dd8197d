package dev.weir.job.workflow;

import dev.weir.model.workflow.CameraSpec;
import dev.weir.model.workflow.CollectionId;
import dev.weir.model.workflow.CollectionSpec;
import dev.weir.model.workflow.FolderSpec;
import dev.weir.model.workflow.GranuleSpec;
import dev.weir.model.workflow.KafkaSpec;
import dev.weir.model.workflow.RolloffSpec;
import dev.weir.model.workflow.Route;
import dev.weir.model.workflow.SourceSpec;
import dev.weir.model.workflow.Workflow;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Turns a workflow's text into a {@link Workflow}. It creates nothing, and no folder need exist. */
public final class WorkflowLoader {
    private static final String SQLITE = "jdbc:sqlite:";

    private WorkflowLoader() {}

    /**
     * Checks the text, replaces its variables, resolves its paths and fills in the defaults.
     *
     * @param home holds the spool and the tiers that name no folder
     * @throws WorkflowException with every problem found
     */
    public static Workflow load(WorkflowText text, Path home, Map<String, String> environment) {
        Problems problems = new Problems(text.file());
        Surroundings surroundings =
                new Surroundings(text.file(), home.toAbsolutePath().normalize(), environment);
        Section root = Section.root(new YamlReader(text.text(), problems).read(), surroundings, problems);

        String site = root.get(Keys.SITE);
        Map<String, String> catalog = catalog(root, text.file());
        Storage storage = new Storage(root, surroundings.home());
        List<CollectionSpec> collections = collections(root, storage);

        problems.throwIfAny();
        return new Workflow(
                site, catalog, storage.s3(), storage.spool(), storage.links(), storage.tiers(), collections);
    }

    /** Relative paths start at the file here too. To any other kind of catalog than JDBC, a warehouse may be a name. */
    private static Map<String, String> catalog(Section root, Path file) {
        Map<String, String> properties = root.properties(Keys.CATALOG);
        if (properties.getOrDefault("type", "jdbc").equals("jdbc") && !properties.containsKey("catalog-impl")) {
            UnaryOperator<String> absolute = path -> path.contains(":")
                    ? path
                    : file.resolveSibling(path).normalize().toString();
            properties.computeIfPresent("warehouse", (key, place) -> absolute.apply(place));
            properties.computeIfPresent(
                    "uri",
                    (key, uri) ->
                            uri.startsWith(SQLITE) ? SQLITE + absolute.apply(uri.substring(SQLITE.length())) : uri);
        }
        return properties;
    }

    private static List<CollectionSpec> collections(Section root, Storage storage) {
        List<CollectionSpec> collections = new ArrayList<>();
        Set<CollectionId> seen = new HashSet<>();
        for (Section collection : root.list(Keys.COLLECTIONS)) {
            Optional<String> name = collection.find(Keys.COLLECTION_NAME);
            String version = collection.get(Keys.VERSION);
            Optional<SourceSpec> source = source(collection, storage);
            CameraSpec camera = camera(collection.section(Keys.CAMERA));
            List<Route> routes = Routes.read(collection, storage);

            if (name.isPresent() && !seen.add(new CollectionId(name.get(), version))) {
                collection.report(
                        Keys.COLLECTION_NAME,
                        "there is already a collection \"" + collection.written(Keys.COLLECTION_NAME)
                                + "\" with version \"" + collection.written(Keys.VERSION) + "\"");
            }
            if (name.isPresent() && source.isPresent()) {
                collections.add(new CollectionSpec(
                        name.get(),
                        version,
                        source.get(),
                        CollectionSpec.Intake.FRAMES,
                        camera,
                        routes,
                        new GranuleSpec(
                                GranuleSpec.DuplicateHandling.REPLACE,
                                false,
                                null,
                                null,
                                List.of(),
                                null,
                                null,
                                routes),
                        RolloffSpec.NONE));
            }
        }
        return collections;
    }

    private static Optional<SourceSpec> source(Section collection, Storage storage) {
        Section source = collection.section(Keys.SOURCE);
        if (source.has(Keys.KAFKA)) {
            Stream.of(Keys.FOLDER, Keys.SETTLE)
                    .filter(source::has)
                    .forEach(key -> source.report(key, "does not go with kafka; a collection has one source"));
            return kafka(collection, source.section(Keys.KAFKA), storage);
        }
        if (collection.has(Keys.ALLOWED_SOURCES)) {
            collection.report(
                    Keys.ALLOWED_SOURCES, "applies only to events; a folder of frames is read and nothing else");
        }
        if (source.lacks(Keys.FOLDER)) {
            collection.report(Keys.SOURCE, "needs folder or kafka");
        }
        Duration settle = source.get(Keys.SETTLE);
        Optional<URI> folder = source.find(Keys.FOLDER).map(Surroundings::uriOf);
        folder.ifPresent(uri -> storage.checkSource(source, Keys.FOLDER, uri));
        return folder.map(uri -> new FolderSpec(uri, settle));
    }

    private static Optional<SourceSpec> kafka(Section collection, Section kafka, Storage storage) {
        List<URI> allowed = collection.values(Keys.ALLOWED_SOURCES, Kind.PLACE);
        allowed.forEach(uri -> storage.checkSource(collection, Keys.ALLOWED_SOURCES, uri));
        Map<String, String> properties = kafka.properties(Keys.KAFKA_PROPERTIES);
        Optional<String> topic = kafka.find(Keys.TOPIC);
        return kafka.find(Keys.BOOTSTRAP)
                .flatMap(bootstrap -> topic.map(name -> new KafkaSpec(bootstrap, name, properties, allowed)));
    }

    private static CameraSpec camera(Section camera) {
        Optional<ZoneId> timezone = camera.find(Keys.TIMEZONE);
        return new CameraSpec(
                camera.get(Keys.CHUNK),
                timezone.orElseGet(ZoneId::systemDefault),
                timezone.isEmpty(),
                camera.get(Keys.MIN_CONFIDENCE),
                camera.find(Keys.PATH_PATTERN).orElse(null),
                camera.get(Keys.MAX_FRAME_SIZE),
                camera.get(Keys.MAX_PIXELS));
    }
}
