package dev.weir.workflow;

import dev.weir.model.workflow.AlarmSpec;
import dev.weir.model.workflow.CollectionSpec;
import dev.weir.model.workflow.Workflow;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * Turns a workflow's text into a {@link Workflow}, for the commands and the job. It creates nothing, and no folder need
 * exist. {@link YamlReader} parses the text, and each class that is named after its keys, such as {@link CameraKeys},
 * declares and reads one section. A new key goes into the class of its section.
 */
public final class WorkflowLoader {
    private WorkflowLoader() {}

    /**
     * Checks the text, replaces its variables, resolves its paths and fills in the defaults.
     *
     * @param home holds the spool and the tiers that name no folder
     * @throws WorkflowException with every problem found
     */
    public static Workflow load(WorkflowText text, Path home, Map<String, String> environment) {
        return load(text, home, environment, ProgramInspector.NONE);
    }

    /** The same, with the declarations of the users' filters, which are needed to run them. */
    public static Workflow load(
            WorkflowText text, Path home, Map<String, String> environment, ProgramInspector programs) {
        ProblemList problems = new ProblemList(text.file());
        ParseContext context =
                new ParseContext(text.file(), home.toAbsolutePath().normalize(), environment, programs);
        YamlSection root = YamlSection.root(new YamlReader(text.text(), problems).read(), context, problems);

        String site = root.get(WorkflowKeys.SITE);
        Map<String, String> catalog = CatalogReader.own(root);
        Map<String, String> mirror = CatalogReader.mirror(root);
        Duration retention = root.get(WorkflowKeys.CATALOG_RETENTION).orElse(null);
        StorageReader storage = new StorageReader(root, context.home());
        List<CollectionDraft> drafts = root.list(CollectionKeys.COLLECTIONS).stream()
                .map(section -> CollectionDraft.read(section, storage))
                .toList();
        List<CollectionSpec> collections = CollectionReader.read(root, drafts, storage);
        AlarmSpec alarms = AlarmKeys.read(root, drafts);

        problems.throwIfAny();
        return new Workflow(
                site,
                catalog,
                storage.s3(),
                storage.spool(),
                storage.links(),
                storage.tiers(),
                collections,
                alarms,
                mirror,
                retention);
    }

    /**
     * A folder or an S3 prefix as a workflow would spell it, from the working folder.
     *
     * @throws IllegalArgumentException with the rest of a sentence about it
     */
    public static URI place(String text, Map<String, String> environment) {
        Path here = Path.of("").toAbsolutePath();
        return new ParseContext(here.resolve("weir.yaml"), here, environment).place(text);
    }
}
