package dev.weir.services.operation;

import com.google.common.collect.Iterables;
import dev.weir.model.granule.GranuleKey;
import dev.weir.model.ledger.EventType;
import dev.weir.model.workflow.Workflow;
import dev.weir.services.RequestFailure;
import dev.weir.services.output.TerminalText;
import dev.weir.services.sql.CatalogSql;
import java.io.IOException;
import java.sql.SQLException;

/**
 * Cancels an operation of any kind, for {@code weir operations cancel} and the API. It hands each kind to its own
 * service.
 */
public record CancelService(Workflow workflow, CatalogSql sql, RequestWriter requests) {
    /**
     * What came of it.
     *
     * @param held the granules of a roll-off, which now have a hold
     * @param mayBeTooLate whether the job has ordered the deletion meanwhile
     */
    public record Outcome(String operationId, String message, long held, boolean mayBeTooLate) {}

    /** {@code id} may be the start of an id, if only one has it. */
    public Outcome cancel(String id) throws IOException, SQLException {
        Operation operation = new OperationReader(workflow, sql).find(id);
        String whole = operation.operationId();
        if (operation.populates()) {
            return new Outcome(
                    whole, new LeaseService(sql, requests).release(whole).describe(), 0, false);
        }
        if (operation.moves() || operation.reprocesses()) {
            long unfinished = cancelUnfinished(operation);
            String granules = TerminalText.count(unfinished, "unfinished granule");
            return new Outcome(whole, "Cancelled " + whole + " for its " + granules + ".", 0, false);
        }
        RolloffService.Cancellation done = new RolloffService(workflow, sql, requests).cancel(whole);
        String holds = operation.deletes() ? "" : ", and put a hold on " + TerminalText.count(done.held(), "granule");
        return new Outcome(whole, "Cancelled " + whole + holds + ".", done.held(), done.mayBeTooLate());
    }

    /** Counts the granules that it takes back. Those of a move go back to the home that they had. What is done stays. */
    private long cancelUnfinished(Operation operation) throws IOException, SQLException {
        if (!operation.open()) {
            throw RequestFailure.failed("The " + operation.title() + " cannot be cancelled: it has ended, as "
                    + operation.status() + "."
                    + (operation.moves() ? " To let policies apply to its granules again: weir move --release" : ""));
        }
        String unfinished = "operation_granules WHERE decided_at IS NULL AND operation_id = ?";
        String id = operation.operationId();
        long cancelled = sql.count(unfinished, id);
        requests.commit(Iterables.transform(
                sql.stream(GranuleKey.class, "SELECT collection, version, granule_id, revision FROM " + unfinished, id),
                granule -> requests.about(granule, EventType.REQUEST_CANCELLED, id, null)));
        return cancelled;
    }
}
