package dev.weir.services.home;

import static java.util.Objects.requireNonNull;

import dev.weir.catalog.WeirCatalog;
import dev.weir.catalog.commit.WorkflowLog;
import dev.weir.model.workflow.Workflow;
import dev.weir.services.RequestFailure;
import dev.weir.workflow.WorkflowException;
import dev.weir.workflow.WorkflowText;
import dev.weir.workflow.running.RecordedRules;
import dev.weir.workflow.running.WorkflowRecord;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The workflow that the catalog's job last started with, beside the file as it is now. A job that is stopped counts as
 * running its last workflow, since its waiting executions were found under that one.
 *
 * @param recorded null if nothing says what runs
 * @param edited the file's workflow; null if the file is broken or gone
 */
public record RunningWorkflow(
        @Nullable WorkflowRecord recorded, @Nullable Workflow edited, WorkflowComparison agreement) {
    private static final Pattern OF_FILTERS = Pattern.compile(
            "]\\.(filters|(granules\\.)?routes|camera\\.(\\w*model|min_confidence|detect_fps|reuse_unchanged))");

    /** The file is {@code config}, or else the one that the home last ran. */
    public static RunningWorkflow read(Deployment deployment, @Nullable Path config, WeirCatalog catalog)
            throws IOException {
        Home home = deployment.home();
        Optional<WorkflowLog.Entry> entry = WorkflowLog.latest(catalog);
        WorkflowRecord recorded =
                entry.isPresent() ? WorkflowRecord.parse(entry.get().record()) : lastRunInHome(deployment);
        WorkflowText last = config == null ? home.requireLastWorkflow() : null;
        Path file = last != null
                ? last.file()
                : requireNonNull(config).toAbsolutePath().normalize();
        Workflow edited;
        try {
            edited = Deployment.of(home, last != null && last.isOfFolder() ? last : WorkflowText.read(file))
                    .workflow();
        } catch (WorkflowException unusable) {
            return new RunningWorkflow(recorded, null, WorkflowComparison.unreadable(file, unusable));
        }
        return new RunningWorkflow(
                recorded,
                edited,
                recorded == null
                        ? WorkflowComparison.unknown(file)
                        : WorkflowComparison.of(
                                file, recorded.differencesFrom(WorkflowRecord.of(edited, file, home.root()))));
    }

    /**
     * The workflow whose filters a reprocessing will run: the file's. While the job runs, the file must say the same of the
     * filters, models and routes as the job does, or the new results would be made by the old settings.
     */
    public Workflow forReprocessing(boolean jobIsRunning) {
        if (edited == null) {
            throw RequestFailure.failed(String.valueOf(agreement.message()));
        }
        if (jobIsRunning
                && agreement.differences().stream()
                        .anyMatch(difference ->
                                OF_FILTERS.matcher(difference.setting()).find())) {
            throw RequestFailure.failed(
                    "Nothing is reprocessed while the job runs other filters or routes than the file has. "
                            + agreement.message());
        }
        return edited;
    }

    /** The running rules as a workflow for a dry run, if the file is not known to have the same. */
    public Optional<Workflow> otherRules() {
        return Optional.ofNullable(recorded)
                .map(WorkflowRecord::rules)
                .filter(rules -> edited == null || !rules.equals(RecordedRules.of(edited)))
                .map(RecordedRules::forDryRun);
    }

    /** A job of format 1 recorded nothing in the catalog, but its home has the text that it ran. */
    private static @Nullable WorkflowRecord lastRunInHome(Deployment deployment) throws IOException {
        Home home = deployment.home();
        WorkflowText text = home.lastWorkflow().orElse(null);
        if (text == null
                || !home.lastCatalog()
                        .map(deployment.catalogPlace().shown()::equals)
                        .orElse(true)) {
            return null;
        }
        try {
            return WorkflowRecord.of(Deployment.of(home, text).workflow(), text.file(), home.root());
        } catch (WorkflowException lacksAVariable) {
            return null;
        }
    }
}
