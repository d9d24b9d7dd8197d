package dev.weir.job.workflow;

import dev.weir.model.workflow.CameraSpec;
import dev.weir.model.workflow.CollectionId;
import dev.weir.model.workflow.CollectionSpec;
import dev.weir.model.workflow.FolderSpec;
import dev.weir.model.workflow.Route;
import dev.weir.model.workflow.Workflow;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Turns a workflow's text into a {@link Workflow}. It creates nothing, and no folder need exist. */
public final class WorkflowLoader {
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
        Map<String, String> catalog = root.properties(Keys.CATALOG);
        Storage storage = new Storage(root, surroundings.home());
        List<CollectionSpec> collections = collections(root, storage);

        problems.throwIfAny();
        return new Workflow(site, catalog, storage.spool(), storage.links(), storage.tiers(), collections);
    }

    private static List<CollectionSpec> collections(Section root, Storage storage) {
        List<CollectionSpec> collections = new ArrayList<>();
        Set<CollectionId> seen = new HashSet<>();
        for (Section collection : root.list(Keys.COLLECTIONS)) {
            Optional<String> name = collection.find(Keys.COLLECTION_NAME);
            String version = collection.get(Keys.VERSION);
            Optional<FolderSpec> source = source(collection.section(Keys.SOURCE), storage);
            CameraSpec camera = camera(collection.section(Keys.CAMERA));
            List<Route> routes = Routes.read(collection, storage);

            if (name.isPresent() && !seen.add(new CollectionId(name.get(), version))) {
                collection.report(
                        Keys.COLLECTION_NAME,
                        "there is already a collection \"" + collection.written(Keys.COLLECTION_NAME)
                                + "\" with version \"" + collection.written(Keys.VERSION) + "\"");
            }
            if (name.isPresent() && source.isPresent()) {
                collections.add(new CollectionSpec(name.get(), version, source.get(), camera, routes));
            }
        }
        return collections;
    }

    private static Optional<FolderSpec> source(Section source, Storage storage) {
        Duration settle = source.get(Keys.SETTLE);
        Optional<Path> folder = source.find(Keys.FOLDER);
        folder.ifPresent(path -> storage.checkSource(source, path));
        return folder.map(path -> new FolderSpec(Surroundings.uriOf(path), settle));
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
