package dev.weir.app.console.api;

import static java.util.Objects.requireNonNullElse;

import dev.weir.app.console.Call;
import dev.weir.app.console.Route;
import dev.weir.app.console.Route.Kind;
import dev.weir.app.freshness.CatalogFreshness;
import dev.weir.app.freshness.Report;
import dev.weir.app.freshness.Window;
import dev.weir.app.home.Liveness;
import dev.weir.app.home.WorkflowAgreement;
import dev.weir.app.report.Links;
import dev.weir.app.report.Outline;
import dev.weir.app.report.Status;
import dev.weir.app.report.StatusReader;
import dev.weir.app.report.Throughput;
import dev.weir.app.report.Waits;
import dev.weir.app.rolloff.Plan;
import dev.weir.app.rolloff.Preview;
import dev.weir.model.workflow.CollectionSpec;
import dev.weir.model.workflow.Workflow;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The reports on the whole site. Each says when it was made. */
final class ReportRoutes {
    private static final int PLAN_SAMPLE = 20;

    record Overview(
            Instant asOf,
            Outline workflow,
            Status status,
            List<Throughput.Minute> rates,
            WorkflowAgreement agreement) {}

    record Transfers(Instant asOf, List<Status.LinkStatus> links, List<Waits.Waiting> waiting) {}

    record FreshnessQuery(
            @Nullable String collection, @Nullable Integer days) {}

    record Freshness(Instant asOf, List<Report> collections) {}

    record PlanQuery(String collection, @Nullable String at) {}

    /**
     * By the running rules.
     *
     * @param granules the first few of the {@code deletions}
     * @param byFile the same by the workflow file, if that has other rules
     */
    record DryPlan(
            Instant asOf,
            Instant at,
            long deletions,
            boolean needsApproval,
            Plan plan,
            List<String> granules,
            WorkflowAgreement agreement,
            @Nullable Plan byFile) {}

    private ReportRoutes() {}

    static List<Route<?>> all() {
        return List.of(
                new Route<>(
                        Kind.REPORT,
                        "/api/overview",
                        "The workflow, what weir status shows, and the last hour's rates.",
                        Route.None.class,
                        Overview.class,
                        (call, none) -> new Overview(
                                call.now(),
                                Outline.of(call.workflow()),
                                new StatusReader(call.workflow(), call.sql(), call.now()).read(call.job()),
                                Throughput.lastHour(call.sql(), call.now()),
                                call.running().agreement())),
                new Route<>(
                        Kind.REPORT,
                        "/api/transfers",
                        "Each link's backlog, and why its next blobs of each priority wait.",
                        Route.None.class,
                        Transfers.class,
                        (call, none) -> {
                            Waits waits = call.own(new Waits(call.workflow(), call.sql()));
                            return new Transfers(
                                    call.now(),
                                    new Links(call.workflow(), waits).read(),
                                    waits.next(call.job().state() != Liveness.State.RUNNING));
                        }),
                new Route<>(
                        Kind.REPORT,
                        "/api/freshness",
                        "What weir freshness shows.",
                        FreshnessQuery.class,
                        Freshness.class,
                        ReportRoutes::freshness),
                new Route<>(
                        Kind.READ,
                        "/api/workflow",
                        "The collections and tiers, with their routes, roll-off rules and tiering policies.",
                        Route.None.class,
                        Outline.class,
                        (call, none) -> Outline.of(call.workflow())),
                new Route<>(
                        Kind.REPORT,
                        "/api/rolloff/plan",
                        "What a roll-off would delete or reduce, now or at another time.",
                        PlanQuery.class,
                        DryPlan.class,
                        ReportRoutes::plan));
    }

    private static Freshness freshness(Call call, FreshnessQuery query) throws IOException, SQLException {
        Workflow workflow = call.workflow();
        List<CollectionSpec> chosen = query.collection() == null
                ? workflow.collections()
                : List.of(Values.collection(query.collection()).in(workflow));
        Window window = Window.ending(call.now(), Values.between("days", query.days(), 1, 366, 14));
        return new Freshness(call.now(), CatalogFreshness.read(workflow, chosen, call.sql(), call.job(), window));
    }

    private static DryPlan plan(Call call, PlanQuery query) throws IOException, SQLException {
        Instant at = requireNonNullElse(Values.time("at", query.at()), call.now());
        List<String> first = new ArrayList<>();
        Preview preview =
                Preview.of(call.running(), call.workflow(), Values.collection(query.collection()), call.sql(), at);
        Plan plan = preview.inForce().plan((id, due) -> {
            if (due.reduction() == null && first.size() < PLAN_SAMPLE) {
                first.add(id);
            }
        });
        Plan byFile = preview.ofFile() == null || preview.ofRunning() == null
                ? null
                : preview.ofFile().plan((id, due) -> {});
        return new DryPlan(
                call.now(), at, plan.deletions(), plan.needsApproval(), plan, first, preview.agreement(), byFile);
    }
}
