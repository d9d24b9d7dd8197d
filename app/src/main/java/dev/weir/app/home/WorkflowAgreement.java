package dev.weir.app.home;

import static java.util.Objects.requireNonNullElse;

import dev.weir.app.CommandFailure;
import dev.weir.job.running.WorkflowRecord.Difference;
import dev.weir.job.workflow.WorkflowException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Whether a workflow file says what the job runs.
 *
 * @param state {@code same}, {@code differs}, {@code unreadable} or {@code unknown}
 * @param message for people; null if they agree
 */
public record WorkflowAgreement(
        String state,
        String file,
        List<Difference> differences,
        @Nullable String message) {
    private static final int DIFFERENCES_NAMED = 10;

    static WorkflowAgreement of(Path file, List<Difference> differences) {
        if (differences.isEmpty()) {
            return new WorkflowAgreement("same", file.toString(), differences, null);
        }
        int more = differences.size() - DIFFERENCES_NAMED;
        String named = differences.stream()
                .limit(DIFFERENCES_NAMED)
                .map(each -> each.setting() + " runs as \"" + requireNonNullElse(each.running(), "not set")
                        + "\" and is \"" + requireNonNullElse(each.file(), "not set") + "\" in the file")
                .collect(Collectors.joining("; ", "", more > 0 ? "; and " + more + " more" : ""));
        return new WorkflowAgreement(
                "differs",
                file.toString(),
                differences,
                file + " differs from the running workflow: " + named
                        + ". The file takes effect when the job next starts with it.");
    }

    static WorkflowAgreement unreadable(Path file, WorkflowException problem) {
        return new WorkflowAgreement(
                "unreadable",
                file.toString(),
                List.of(),
                "The workflow file cannot be compared with the running workflow, which stays in force. Mend the file,"
                        + " or name a copy with --config. "
                        + String.valueOf(problem.getMessage())
                                .lines()
                                .findFirst()
                                .orElse(""));
    }

    static WorkflowAgreement unknown(Path file) {
        return new WorkflowAgreement(
                "unknown",
                file.toString(),
                List.of(),
                "No job has recorded its workflow in this catalog, so " + file
                        + " may differ from what runs. The job records it when it next starts.");
    }

    /** An operator who approves has judged by the file, so the job must be running what that says. */
    public void requireForApproval() {
        if (message != null) {
            throw CommandFailure.failed(
                    "Nothing can be approved until the workflow file and the running workflow agree. " + message
                            + " To go on, start the job with the file, or undo the edit.");
        }
    }
}
