package dev.weir.app.cli;

import static java.util.Objects.requireNonNullElse;

import dev.weir.model.workflow.Workflow;
import dev.weir.services.RequestFailure;
import dev.weir.services.check.FilterInspector;
import dev.weir.services.home.Deployment;
import dev.weir.services.select.CollectionName;
import dev.weir.services.trial.FilterTrial;
import dev.weir.services.trial.FilterTrialText;
import dev.weir.workflow.WorkflowText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code weir filter try}, which runs a filter through {@link FilterTrial} and prints what it gave. */
@Command(name = "filter", description = "Tries one of a workflow's filters on files, with no job and no catalog.")
final class FilterCommand extends ReportingCommand {
    enum Action {
        TRY
    }

    @Parameters(index = "0", paramLabel = "try", description = "Run the filter, after those that it comes after.")
    @SuppressWarnings("UnusedVariable") // There is one action so far.
    private Action action = Action.TRY;

    @Parameters(index = "1", paramLabel = "ID", description = "The filter's id.")
    private String id = "";

    @Parameters(
            index = "2..*",
            arity = "1..*",
            paramLabel = "FILE",
            description =
                    "One granule: stills, one video, or a satellite granule's files. A folder stands for the files in it.")
    private List<Path> files = new ArrayList<>();

    @Option(
            names = "--config",
            paramLabel = "FILE",
            description = "The workflow. Default: weir.yaml, else the one last run in the home.")
    private @Nullable Path config;

    @Option(
            names = "--collection",
            paramLabel = "NAME[/VERSION]",
            description = "Whose filter it is, where several collections have one of that id.")
    private String collection = "";

    @Option(names = "--out", paramLabel = "DIR", description = "Write the blobs that it gives into this folder.")
    private @Nullable Path folder;

    @Override
    public Integer call() throws IOException {
        WorkflowText text = workflow();
        Workflow workflow = FilterInspector.inspectUpTo(id, Deployment.of(home(), text), text)
                .workflow();
        FilterTrial.Outcome outcome =
                FilterTrial.of(workflow, new CollectionName(collection), id).run(files, folder, this::note);
        print(outcome, () -> FilterTrialText.print(outcome, out()));
        if (outcome.error() != null) {
            throw RequestFailure.failed(outcome.error().replace("\t", "    "));
        }
        return 0;
    }

    private WorkflowText workflow() throws IOException {
        Path here = Path.of("weir.yaml");
        Optional<WorkflowText> last = config != null || Files.exists(here) ? Optional.empty() : home().lastWorkflow();
        return last.filter(WorkflowText::isOfFolder)
                .orElseGet(() -> workflowAt(last.map(WorkflowText::file).orElse(requireNonNullElse(config, here))));
    }
}
