package dev.weir.app.cli;

import dev.weir.services.RequestFailure;
import dev.weir.services.operation.CancelService;
import dev.weir.services.operation.Operation;
import dev.weir.services.operation.OperationReader;
import dev.weir.services.operation.OperationReport;
import dev.weir.services.operation.OperationText;
import dev.weir.services.operation.RolloffService;
import dev.weir.services.sql.PauseReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code weir operations}, which prints what {@link OperationReader} reads, or approves or cancels one. */
@Command(
        name = "operations",
        customSynopsis = {"weir operations [ID] [OPTIONS]", "       weir operations approve|cancel ID [OPTIONS]"},
        description =
                "Lists operations or shows one; approves a roll-off, a transform or a deletion; cancels one, a populate, a move or a reprocessing.")
final class OperationsCommand extends CatalogReadingCommand {
    @Parameters(
            arity = "0..2",
            paramLabel = "[approve|cancel] ID",
            hideParamSyntax = true,
            description = "An operation's id, or the start of one.")
    private List<String> words = new ArrayList<>();

    @Option(
            names = "--all",
            description = "List all that have ended, not only the latest " + OperationReader.LATEST + ".")
    private boolean all;

    @Override
    void run() throws Exception {
        OperationReader operations = new OperationReader(workflow(), sql());
        RolloffService executions = new RolloffService(workflow(), sql(), requests());
        String action = words.isEmpty() ? "list" : words.get(0).toLowerCase(Locale.ROOT);
        boolean decides = action.equals("approve") || action.equals("cancel");
        if (decides != (words.size() == 2)) {
            throw RequestFailure.usage("Write weir operations [ID], or weir operations approve|cancel ID.");
        }
        switch (action) {
            case "list" -> {
                list(operations.list(all));
                PauseReader.sentences(sql()).forEach(this::note);
            }
            case "approve" -> {
                approved(executions.approve(words.get(1), session().running().agreement()));
                PauseReader.sentences(sql()).forEach(this::note);
                noteIfNoJob();
            }
            case "cancel" -> cancelled(new CancelService(workflow(), sql(), requests()).cancel(words.get(1)));
            default -> show(operations.report(words.get(0)));
        }
    }

    private void list(List<Operation> operations) throws IOException {
        printList(operations, "No operations.", () -> OperationText.print(operations, out()));
        if (!all && operations.stream().filter(each -> !each.open()).count() == OperationReader.LATEST) {
            note("Of those that have ended, these are the latest " + OperationReader.LATEST
                    + ". --all lists them all.");
        }
    }

    private void show(OperationReport report) throws IOException {
        print(report, () -> OperationText.print(report, out()));
        if (report.operation().open() && jobIsStopped()) {
            note("No job is running in this home, so the operation waits for the next weir run.");
        }
    }

    private void approved(RolloffService.Approval approval) throws IOException {
        print(approval, (approval.approved() ? "Approved " : "Waived the wait of ") + approval.operationId() + ".");
        if (!approval.approved()) {
            note("It has yet to identify its granules, so the brake still holds: if that or a doubtful match stops it,"
                    + " approve it again.");
        }
    }

    private void cancelled(CancelService.Outcome cancellation) throws IOException {
        print(cancellation, cancellation.message());
        noteIfNoJob();
        if (cancellation.mayBeTooLate()) {
            throw RequestFailure.failed(
                    "The cancel may have come too late: the job has ordered the deletion meanwhile, or its site is out of reach."
                            + " To see which granules stay: weir operations " + cancellation.operationId()
                            + homeOption());
        }
    }
}
