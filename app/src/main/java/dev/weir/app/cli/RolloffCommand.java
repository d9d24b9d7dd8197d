package dev.weir.app.cli;

import static java.util.Objects.requireNonNullElse;

import dev.weir.app.CommandFailure;
import dev.weir.app.home.Deployment;
import dev.weir.app.home.RunningWorkflow;
import dev.weir.app.operation.DeletionPauses;
import dev.weir.app.operation.Executions;
import dev.weir.app.operation.Requests;
import dev.weir.app.output.Json;
import dev.weir.app.output.Text;
import dev.weir.app.rolloff.DryRun;
import dev.weir.app.rolloff.Judge;
import dev.weir.app.rolloff.PlanJson;
import dev.weir.app.rolloff.PlanText;
import dev.weir.app.rolloff.Preview;
import dev.weir.app.select.CollectionName;
import dev.weir.app.sql.CatalogSql;
import dev.weir.catalog.WeirCatalog;
import dev.weir.job.workflow.Moments;
import dev.weir.model.units.Durations;
import dev.weir.model.workflow.CollectionSpec;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "rolloff",
        description =
                "Shows what a collection's rules would delete or reduce, asks for one execution, or ends a pause of deletions.")
final class RolloffCommand extends CatalogCommand {
    enum Action {
        PLAN,
        RUN,
        RESUME
    }

    @Parameters(
            index = "0",
            paramLabel = "plan|run|resume",
            description =
                    "plan is a dry run, and changes nothing. resume lets rules delete again after a restore, a rebuild or a jump of the clock.")
    private Action action = Action.PLAN;

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "COLLECTION",
            description = "For plan and run: NAME, NAME/VERSION or NAME___VERSION.")
    private String name = "";

    @Option(
            names = "--at",
            paramLabel = "TIME",
            description = "For plan: a date, a time (UTC unless it has a zone), or a time from now such as +7d.")
    private @Nullable String at;

    @Override
    void run(Deployment deployment, WeirCatalog catalog, CatalogSql sql) throws IOException, SQLException {
        RunningWorkflow running = running(deployment, catalog);
        switch (action) {
            case PLAN -> plan(Preview.of(running, deployment.workflow(), collection(), sql, time()));
            case RUN -> {
                request(
                        collection().in(deployment.workflow()),
                        new Executions(deployment.workflow(), sql, requests(deployment, catalog)));
                Optional.ofNullable(running.agreement().message()).ifPresent(this::note);
                DeletionPauses.sentences(sql).forEach(this::note);
                noteIfNoJob(deployment);
            }
            case RESUME -> resume(sql, requests(deployment, catalog));
        }
    }

    private CollectionName collection() {
        if (name.isEmpty()) {
            throw CommandFailure.usage("Missing required parameter: 'COLLECTION'");
        }
        return new CollectionName(name);
    }

    private void resume(CatalogSql sql, Requests requests) throws IOException, SQLException {
        if (!name.isEmpty() || at != null) {
            throw CommandFailure.usage(
                    "rolloff resume takes no collection and no --at: a pause covers all collections.");
        }
        DeletionPauses.Resumed done = DeletionPauses.resume(sql, requests);
        print(
                done,
                done.resumed().isEmpty()
                        ? "Deletions are not paused."
                        : "Rules delete again. They were paused since "
                                + String.join(", and ", new LinkedHashSet<>(done.resumed()))
                                + ". Each execution that was waiting begins its wait again, unless you approve it.");
    }

    private void plan(Preview preview) throws IOException, SQLException {
        if (json) {
            PlanJson.print(preview, out());
            Optional.ofNullable(preview.agreement().message()).ifPresent(this::note);
        } else {
            PlanText.print(preview, out());
        }
        DryRun run = preview.inForce();
        if (Stream.of(run, preview.first()).noneMatch(each -> Judge.hasRules(each.workflow(), each.collection()))) {
            note(Judge.noRule(run.collection()));
        } else if (!run.collection().rolloff().enabled()) {
            note("rolloff.state is DISABLED, so only weir rolloff run carries this out.");
        }
    }

    private void request(CollectionSpec collection, Executions executions) throws IOException {
        if (at != null) {
            throw CommandFailure.usage(
                    "--at goes only with rolloff plan. An execution deletes what is due when it runs.");
        }
        Executions.Requested requested = executions.run(collection);
        if (json) {
            Json.print(requested, out());
        } else {
            out().println(Text.printable(
                    "Asked for a roll-off of " + collection.id() + ", as operation " + requested.operationId() + "."));
        }
        if (!collection.rolloff().enabled()) {
            note("rolloff.state is DISABLED, which does not stop an execution that was asked for.");
        }
        if (!collection.rolloff().operatorWait().isZero()) {
            note("It waits " + Durations.format(collection.rolloff().operatorWait())
                    + " before it deletes or reduces. To go on sooner: weir operations approve "
                    + requested.operationId()
                    + homeOption());
        }
    }

    private Instant time() {
        try {
            return Moments.parse(requireNonNullElse(at, "now"), clock.instant());
        } catch (IllegalArgumentException e) {
            throw CommandFailure.usage("--at: " + e.getMessage());
        }
    }
}
