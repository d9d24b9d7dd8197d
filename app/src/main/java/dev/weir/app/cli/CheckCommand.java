package dev.weir.app.cli;

import dev.weir.services.RequestFailure;
import dev.weir.services.check.FilterInspector;
import dev.weir.services.check.WorkflowCheck;
import dev.weir.services.check.WorkflowWarnings;
import dev.weir.services.home.Deployment;
import dev.weir.services.output.TextTable;
import dev.weir.workflow.WorkflowText;
import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code weir check}, which prints what {@link WorkflowCheck} finds. */
@Command(
        name = "check",
        description = "Validates a workflow, and tries its catalog, stores, folders, model and filters.")
final class CheckCommand extends ReportingCommand {
    @Parameters(arity = "0..1", paramLabel = "FOLDER|WORKFLOW", description = "Default: weir.yaml.")
    private Path target = Path.of("weir.yaml");

    @Override
    public Integer call() throws IOException {
        WorkflowText text = workflowAt(target);
        Deployment deployment = FilterInspector.inspect(Deployment.of(home(), text), text);
        WorkflowWarnings.of(deployment.workflow()).forEach(this::note);
        WorkflowCheck.Report report = WorkflowCheck.run(deployment);
        print(report, () -> print(report));
        return report.ok() ? 0 : RequestFailure.FAILED;
    }

    private void print(WorkflowCheck.Report report) throws IOException {
        new TextTable<>(report.findings())
                .column("part", finding -> finding.part())
                .column("result", finding -> finding.ok() ? "ok" : "FAILED")
                .column("detail", finding -> finding.detail())
                .print(out());
        new TextTable<>(report.samples())
                .column("collection", sample -> sample.collection())
                .column("file", sample -> sample.file())
                .column("camera", sample -> sample.camera())
                .column("time", sample -> sample.time())
                .column(
                        "from",
                        sample -> sample.problem() == null ? sample.timeSource() : "rejected: " + sample.problem())
                .printIfAny(out());
    }
}
