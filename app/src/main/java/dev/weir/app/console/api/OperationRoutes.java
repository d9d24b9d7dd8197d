package dev.weir.app.console.api;

import com.google.common.collect.Lists;
import dev.weir.app.console.Call;
import dev.weir.app.console.Route;
import dev.weir.app.console.Route.Kind;
import dev.weir.app.home.WorkflowAgreement;
import dev.weir.app.operation.Cancellations;
import dev.weir.app.operation.DeletionPauses;
import dev.weir.app.operation.Executions;
import dev.weir.app.operation.Leases;
import dev.weir.app.operation.Operation;
import dev.weir.app.operation.OperationReport;
import dev.weir.app.operation.Operations;
import dev.weir.model.time.RuleTiming;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Operations and leases. */
final class OperationRoutes {
    private static final int MEMBERS = 100;

    record Listing(boolean all) {}

    record One(String id) {}

    record Extension(String id, String by) {}

    record Rolloff(String collection) {}

    /** {@code deletesAt} has, by its id, when each roll-off that waits only for its time goes on. */
    record Listed(
            List<Operation> operations,
            Map<String, Instant> deletesAt,
            List<Leases.Lease> leases,
            WorkflowAgreement agreement,
            List<String> paused) {}

    private OperationRoutes() {}

    static List<Route<?>> all() {
        return List.of(
                new Route<>(
                        Kind.REPORT,
                        "/api/operations",
                        "The open operations and leases with the latest operations that have ended, or all.",
                        Listing.class,
                        Listed.class,
                        OperationRoutes::list),
                new Route<>(
                        Kind.READ,
                        "/api/operations/{id}",
                        "One operation, with its steps and its first " + MEMBERS + " granules.",
                        One.class,
                        OperationReport.class,
                        (call, one) -> new Operations(call.workflow(), call.sql())
                                .report(one.id())
                                .withFirst(MEMBERS)),
                new Route<>(
                        Kind.CHANGE,
                        "/api/operations/{id}/approve",
                        "Ends the wait of a roll-off, a transform or a deletion, and releases its brake. It is refused while the workflow file differs from what runs.",
                        One.class,
                        Executions.Approval.class,
                        (call, one) -> executions(call)
                                .approve(one.id(), call.running().agreement())),
                new Route<>(
                        Kind.CHANGE,
                        "/api/operations/{id}/cancel",
                        "Cancels an operation. A roll-off's granules get a hold.",
                        One.class,
                        Cancellations.Outcome.class,
                        (call, one) ->
                                new Cancellations(call.workflow(), call.sql(), call.requests()).cancel(one.id())),
                new Route<>(
                        Kind.ORDER,
                        "/api/rolloff/run",
                        "Asks for one execution of a collection's roll-off.",
                        Rolloff.class,
                        Executions.Requested.class,
                        (call, ask) -> executions(call)
                                .run(Values.collection(ask.collection()).in(call.workflow()))),
                new Route<>(
                        Kind.CHANGE,
                        "/api/rolloff/resume",
                        "Ends every pause of deletions, and so confirms the time.",
                        Route.None.class,
                        DeletionPauses.Resumed.class,
                        (call, none) -> DeletionPauses.resume(call.sql(), call.requests())),
                new Route<>(
                        Kind.CHANGE,
                        "/api/leases/{id}/extend",
                        "Lengthens a lease, by a duration such as 1d.",
                        Extension.class,
                        Leases.Extended.class,
                        (call, ask) -> new Leases(call.sql(), call.requests())
                                .extend(ask.id(), Values.duration("by", ask.by()))),
                new Route<>(
                        Kind.CHANGE,
                        "/api/leases/{id}/release",
                        "Ends a lease.",
                        One.class,
                        Leases.Released.class,
                        (call, one) -> new Leases(call.sql(), call.requests()).release(one.id())));
    }

    private static Executions executions(Call call) throws IOException, SQLException {
        return new Executions(call.workflow(), call.sql(), call.requests());
    }

    private static Listed list(Call call, Listing ask) throws IOException, SQLException {
        List<Operation> operations = new Operations(call.workflow(), call.sql()).list(ask.all());
        RuleTiming timing = DeletionPauses.timing(call.sql());
        Map<String, Instant> deletesAt = new HashMap<>();
        operations.forEach(operation -> operation
                .waitsUntil(call.workflow(), timing, call.now())
                .ifPresent(time -> deletesAt.put(operation.operationId(), time)));
        return new Listed(
                operations,
                deletesAt,
                Lists.newArrayList(Leases.list(call.sql(), ask.all())),
                call.running().agreement(),
                DeletionPauses.sentences(call.sql()));
    }
}
