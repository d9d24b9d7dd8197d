package dev.weir.services.operation;

import dev.weir.model.workflow.Workflow;
import dev.weir.services.sql.CatalogSql;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Reads operations from the view {@code operations}, for {@code weir operations}, the status and the API. */
public record OperationReader(Workflow workflow, CatalogSql sql) {
    /** How many of those that have ended a list shows by default. */
    public static final int LATEST = 20;

    private static final String NEWEST_FIRST = " ORDER BY created_at DESC, operation_id";

    /** Newest first: all that are open, and the latest of those that have ended, or {@code all}. */
    public List<Operation> list(boolean all) throws SQLException {
        String latest = " QUALIFY ended_at IS NULL OR row_number() OVER (PARTITION BY ended_at IS NULL" + NEWEST_FIRST
                + ") <= " + LATEST;
        return sql.list(Operation.class, "FROM operations" + (all ? "" : latest) + NEWEST_FIRST);
    }

    public List<Operation> openOrFailedSince(Instant since) throws SQLException {
        return sql.list(
                Operation.class,
                "FROM operations WHERE ended_at IS NULL OR (status = 'failed' AND epoch_ms(ended_at) > ?)"
                        + NEWEST_FIRST,
                since.toEpochMilli());
    }

    /** {@code id} may be the start of an id, if only one has it. */
    public OperationReport report(String id) throws SQLException {
        Operation operation = find(id);
        List<OperationReport.Step> steps = sql.list(OperationReport.Step.class, """
                SELECT min(event_time) AS time, event, arg_min(actor, event_time) AS actor,
                       if(count(DISTINCT (collection, version, reason)) FILTER (granule_id IS NULL AND event LIKE 'operation%') > 1,
                          string_agg(DISTINCT collection || ': ' || reason, '; ' ORDER BY collection || ': ' || reason),
                          arg_min(reason, event_time)) AS reason
                FROM ledger WHERE operation_id = ? AND (granule_id IS NULL OR regexp_matches(event, '^((populate|lease|move|request)_|reprocess)'))
                GROUP BY event
                ORDER BY time, event NOT IN ('rolloff_requested', 'rolloff_started', 'delete_requested', 'redrive_requested',
                                             'populate_requested', 'move_requested', 'reprocess_requested'), event
                """, operation.operationId());
        Iterable<OperationReport.Member> granules =
                sql.stream(OperationReport.Member.class, """
                SELECT collection, version, granule_id, revision, outcome, rule, reason FROM operation_granules
                WHERE operation_id = ? ORDER BY granule_id, revision
                """, operation.operationId());
        OperationForecast forecast = OperationForecast.of(operation, workflow, sql);
        Duration retention = workflow.catalogRetention();
        boolean partlyPurged = retention != null
                && !operation.open()
                && operation.createdAt().plus(retention).isBefore(Instant.now());
        return new OperationReport(operation, forecast.waitUntil(), forecast.next(), partlyPurged, steps, granules);
    }

    /** {@code id} may be the start of an id, if only one has it. */
    public Operation find(String id) throws SQLException {
        return IdPrefixResolver.find(sql, Operation.class, "operation", id, Operation::operationId, "weir operations");
    }
}
