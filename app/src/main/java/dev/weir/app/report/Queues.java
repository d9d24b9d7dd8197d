package dev.weir.app.report;

import dev.weir.app.sql.CatalogSql;
import dev.weir.model.workflow.Workflow;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;

/** The links' queues, as the catalog implies them. The job orders its own by the same rule. */
final class Queues {
    /** The newest failure on a tier that nothing has reached since. */
    record TierFault(String tier, Instant since, String error) {}

    private Queues() {}

    /** SQL for the waiting blobs, each with its {@code tier}, its {@code link} and its {@code place} on that link. */
    static String sql(Workflow workflow) {
        String tiers = workflow.tiers().stream()
                .map(tier -> "(" + CatalogSql.literal(tier.name()) + ", " + CatalogSql.literal(tier.link()) + ")")
                .collect(Collectors.joining(", "));
        return """
                (WITH tiers(tier, link) AS (VALUES %s)
                 SELECT backlog.*, tier, link, rank() OVER (PARTITION BY link ORDER BY priority, age) AS place
                 FROM backlog JOIN tiers ON tier =
                     CASE WHEN kind = 'primary' AND routed_tier IN (SELECT tier FROM tiers) THEN routed_tier ELSE %s END)
                """.formatted(tiers, CatalogSql.literal(workflow.firstTier().name()));
    }

    static List<TierFault> faults(CatalogSql sql) throws SQLException {
        return sql.list(TierFault.class, """
                SELECT tier, min(event_time) AS since, arg_max(reason, event_time) AS error
                FROM ledger
                LEFT JOIN (SELECT tier, max(event_time) AS last_success FROM ledger
                           WHERE event IN ('stored', 'spool_freed', 'copy_deleted') GROUP BY tier) USING (tier)
                WHERE event = 'transfer_failed' AND (last_success IS NULL OR event_time > last_success)
                GROUP BY tier ORDER BY tier
                """);
    }
}
