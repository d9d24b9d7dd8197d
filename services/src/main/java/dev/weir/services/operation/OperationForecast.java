package dev.weir.services.operation;

import static java.util.Objects.requireNonNull;

import dev.weir.model.rolloff.ExecutionProgress;
import dev.weir.model.time.RuleTiming;
import dev.weir.model.workflow.CollectionSpec;
import dev.weir.model.workflow.Workflow;
import dev.weir.services.output.TerminalText;
import dev.weir.services.rolloff.RolloffPreview;
import dev.weir.services.sql.CatalogSql;
import dev.weir.services.sql.PauseReader;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Puts into words, for an {@link OperationReport}, what the job will do next with an operation. For an execution it
 * asks the job's own {@link ExecutionProgress}.
 */
record OperationForecast(
        @Nullable Instant waitUntil, @Nullable String next) {
    static OperationForecast of(Operation operation, Workflow workflow, CatalogSql sql) throws SQLException {
        if (!operation.open()) {
            return new OperationForecast(null, null);
        }
        if (operation.populates()) {
            return untimed("the job copies its granules to " + operation.tier()
                    + ", ahead of all queued work. Each one's lease runs from its arrival.");
        }
        if (operation.moves()) {
            return untimed("the job copies its granules to " + operation.tier()
                    + ", and deletes their other copies once no hold or lease keeps them.");
        }
        if (operation.reprocesses()) {
            return untimed(
                    "the job reads its granules from wherever they are, and runs the filters on them, behind live work.");
        }
        if (!operation.rollsOff()) {
            return untimed("the job reads its inputs again.");
        }
        if (operation.deletes()) {
            return ofDeletion(operation, OperationPart.waiting(workflow, sql, operation));
        }
        ExecutionProgress progress =
                OperationPart.open(workflow, sql, operation).get(0).progress();
        if (progress.paused()) {
            return untimed(
                    RuleTiming.describe(PauseReader.timing(sql).standing().get(0)) + ".");
        }
        return ofRules(operation, progress, workflow);
    }

    private static OperationForecast ofRules(Operation operation, ExecutionProgress progress, Workflow workflow) {
        if (progress.ordered()) {
            return untimed("its " + workOf(operation) + " is ordered, and the job carries it out.");
        }
        CollectionSpec collection =
                workflow.collection(operation.collectionId()).orElse(null);
        if (collection == null || !RolloffPreview.hasRules(workflow, collection)) {
            return untimed("it deletes nothing, since the workflow has no rule for its collection now.");
        }
        if (progress.disabled()) {
            return untimed("the job cancels it, since rolloff.state is DISABLED.");
        }
        if (progress.waitEnd() == null) {
            return untimed("the job identifies its granules.");
        }
        if (progress.needsApproval()) {
            return forApproval(operation);
        }
        String provider = collection.rolloff().rules().stream()
                .flatMap(rule -> workflow.withdrawableInvalidator(rule).stream())
                .distinct()
                .map(id -> " What " + id + " invalidates also waits until CMR has said which granules it has deleted.")
                .collect(Collectors.joining());
        OperationForecast wait = progress.hurried()
                ? untimed("it waits no longer, and the job orders its " + workOf(operation) + ".")
                : waitsUntil(operation, progress.waitEnd());
        return new OperationForecast(wait.waitUntil(), wait.next() + (operation.transforms() ? "" : provider));
    }

    private static OperationForecast ofDeletion(Operation operation, List<OperationPart> waiting) {
        if (operation.needsApproval()) {
            return forApproval(operation);
        }
        if (operation.waitingSince() == null) {
            return untimed("the job takes it up.");
        }
        return waiting.stream()
                .filter(part -> !part.progress().hurried())
                .map(part -> requireNonNull(part.progress().waitEnd()))
                .max(Comparator.naturalOrder())
                .map(until -> waitsUntil(operation, until))
                .orElse(untimed("the job deletes its granules, each once it has reached a tier."));
    }

    private static OperationForecast forApproval(Operation operation) {
        return untimed("it waits for approval, however long, since " + operation.reason()
                + ". To give it: weir operations approve " + operation.operationId());
    }

    private static String workOf(Operation operation) {
        return operation.transforms() ? "transform" : "deletion";
    }

    private static OperationForecast waitsUntil(Operation operation, Instant until) {
        return new OperationForecast(
                until,
                "its wait ends at " + TerminalText.time(until) + ". Then it "
                        + (operation.transforms() ? "replaces its granules with reduced versions" : "deletes")
                        + ", unless it is cancelled.");
    }

    private static OperationForecast untimed(String next) {
        return new OperationForecast(null, next);
    }
}
