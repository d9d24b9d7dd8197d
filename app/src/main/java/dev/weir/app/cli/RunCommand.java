package dev.weir.app.cli;

import dev.weir.model.store.FailureText;
import dev.weir.model.workflow.CollectionSpec;
import dev.weir.model.workflow.FolderSpec;
import dev.weir.services.RequestFailure;
import dev.weir.services.check.FilterInspector;
import dev.weir.services.check.ModelCheck;
import dev.weir.services.home.Deployment;
import dev.weir.services.home.HomeLock;
import dev.weir.services.inputs.EarlierCollectionFinder;
import dev.weir.workflow.WorkflowText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code weir run}, which checks the workflow, takes the {@link HomeLock} and runs the job. */
@Command(name = "run", description = "Runs the job on embedded Flink. Ctrl-C stops it, and the next run resumes.")
final class RunCommand extends JobCommand {
    @Parameters(
            arity = "0..1",
            paramLabel = "FOLDER|WORKFLOW",
            description = "A folder of frames, or a workflow file. Default: what last ran in the home.")
    private @Nullable Path target;

    @Option(names = "--once", description = "Exit when all that is there now has been handled.")
    private boolean once;

    @Override
    public Integer call() throws Exception {
        WorkflowText text = target != null ? underEarlierName(workflowAt(target)) : lastRun();
        Deployment deployment = FilterInspector.inspect(Deployment.of(home(), text), text);
        for (CollectionSpec collection : deployment.workflow().collections()) {
            // A job that is left running waits for its folder; meanwhile it has blobs to move.
            if (once
                    && collection.source() instanceof FolderSpec source
                    && !Files.isDirectory(Path.of(source.folder()))) {
                throw RequestFailure.usage(
                        "The folder of " + collection.name() + " does not exist: " + Path.of(source.folder()));
            }
        }
        for (ModelCheck.Trial trial : ModelCheck.of(deployment.workflow())) {
            try {
                trial.run().call();
            } catch (RuntimeException unusable) {
                throw RequestFailure.usage(trial.part() + ": " + FailureText.describe(unusable));
            }
        }
        try (HomeLock lock = HomeLock.acquire(home())) {
            runJob(text, deployment, once);
        }
        return 0;
    }

    /** A bare folder goes on in the collection that has its footage, whatever the folder is called now. */
    private WorkflowText underEarlierName(WorkflowText text) throws Exception {
        if (target == null || !Files.isDirectory(target)) {
            return text;
        }
        Optional<String> earlier = new EarlierCollectionFinder(Deployment.of(home(), text)).find();
        earlier.ifPresent(
                name -> note("The collection " + name + " has footage from this folder, so it goes on with it."));
        return earlier.isPresent() ? WorkflowText.forFolder(target, earlier.get()) : text;
    }

    private WorkflowText lastRun() throws IOException {
        WorkflowText last = home().lastWorkflow()
                .orElseThrow(() -> RequestFailure.usage("Name a folder of frames or a workflow file to run."));
        return last.isOfFolder() ? last : WorkflowText.read(last.file());
    }
}
