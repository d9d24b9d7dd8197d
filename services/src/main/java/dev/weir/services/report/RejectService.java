package dev.weir.services.report;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.google.common.collect.Iterables;
import dev.weir.model.ledger.EventType;
import dev.weir.model.ledger.LedgerEvent;
import dev.weir.model.reject.Redrive;
import dev.weir.model.workflow.CollectionId;
import dev.weir.services.operation.ReprocessService;
import dev.weir.services.operation.RequestWriter;
import dev.weir.services.sql.CatalogSql;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Lists the inputs that the job has rejected, and asks it to try them again, for {@code weir rejects} and the API. */
public record RejectService(CatalogSql sql) {
    /** An input that was refused. */
    public record Entry(
            String collection,
            String version,
            String source,
            @Nullable String granuleId,
            String code,
            String message,
            Instant rejectedAt,
            int attempt) {}

    /** Which rejects are meant. What is empty matches all. A file stands also for its lines and its messages. */
    public record Filter(String collection, String code, List<String> sources) {
        private String condition() {
            String named = CatalogSql.literals(sources.stream());
            return CatalogSql.literal(collection) + " IN ('', collection) AND lower(" + CatalogSql.literal(code)
                    + ") IN ('', code)" + (sources.isEmpty() ? "" : """
                     AND list_has_any([%s],
                        [source, regexp_replace(source, '#\\d+$', ''), regexp_replace(source, ':\\d+(#\\d+)?$', '')])
                    """.formatted(named));
        }
    }

    /**
     * What {@link #redrive} asked for.
     *
     * @param operationId null where nothing matched
     * @param reprocessingId of the operation that runs failed filters again, if any had failed. It is also the {@code
     *     operationId} if nothing else had.
     */
    public record Requested(
            @Nullable String operationId,
            @Nullable String reprocessingId,
            long count,
            @JsonIgnore boolean wholeFiles,
            Iterable<String> sources) {}

    /** A part of the rejects that are meant, and how many there are of each code. */
    public record Page(List<Count> counts, List<Entry> rejects) {}

    /** Those of one collection and code. */
    public record Count(String collection, String code, long rejects) {}

    private record Latest(
            String collection,
            String version,
            String source,
            int attempt,
            @Nullable String input) {
        Redrive again() {
            return new Redrive(new CollectionId(collection, version), source, attempt + 1, input);
        }
    }

    /** Those that still stand or, with {@code all}, also those that were made good. */
    public Iterable<Entry> list(Filter filter, boolean all) throws SQLException {
        keepListed(filter, all);
        return sql.stream(Entry.class, "FROM listed ORDER BY rejected_at, source");
    }

    /** As {@link #list}, newest first. */
    public Page page(Filter filter, boolean all, int offset, int limit) throws SQLException {
        keepListed(filter, all);
        return new Page(
                sql.list(
                        Count.class,
                        "SELECT collection, code, count(*) AS rejects FROM listed GROUP BY ALL ORDER BY ALL"),
                sql.list(Entry.class, "FROM listed ORDER BY rejected_at DESC, source LIMIT ? OFFSET ?", limit, offset));
    }

    /** The collections that have ever had one. */
    public List<String> collections() throws SQLException {
        return sql.list(String.class, "SELECT DISTINCT collection FROM rejects");
    }

    /**
     * One request for each selected source that still stands rejected. Each collection reads a frame for itself. A
     * message finds its own collection, so it is asked for once for each granule that its place has held, with its latest text and after all its attempts.
     */
    public Requested redrive(Filter filter, RequestWriter requests) throws SQLException, IOException {
        sql.keep("again", """
                WITH tries AS (
                  SELECT *, coalesce(granule_id, '') AS subject,
                            if(bool_or(input IS NOT NULL) OVER (PARTITION BY collection, version, source),
                               [], [collection, version]) AS reader
                  FROM rejects)
                SELECT collection, version, source, max(attempt) OVER place AS attempt, input
                FROM tries
                SEMI JOIN (FROM tries SEMI JOIN (SELECT *, coalesce(granule_id, '') AS subject FROM open_rejects WHERE code <> 'filter_failed' AND %s)
                           USING (collection, version, source, subject))
                  USING (source, reader, subject)
                WINDOW place AS (PARTITION BY source, reader)
                QUALIFY row_number() OVER (PARTITION BY source, reader, subject
                                           ORDER BY rejected_at DESC, tries.attempt DESC) = 1
                """.formatted(filter.condition()));
        String id = UUID.randomUUID().toString();
        requests.commit(Iterables.transform(
                sql.stream(Latest.class, "FROM again ORDER BY source"),
                reject -> LedgerEvent.ofRedrive(
                        EventType.REDRIVE_REQUESTED, id, reject.again(), requests.actor(), requests.now())));
        long inputs = sql.count("again");
        sql.keep("failed", """
        SELECT collection, version, granule_id, split_part(source, '/', 4)::INTEGER AS revision, split_part(source, '/', 3) AS filter_id, source
        FROM open_rejects WHERE code = 'filter_failed' AND %s
        """.formatted(filter.condition()));
        long results = sql.count("failed");
        // A granule without its result took the most urgent route that it could have matched, so it is routed anew.
        String reprocessing = new ReprocessService(sql, requests)
                .request(
                        "SELECT %s, list(filter_id) AS filters FROM failed GROUP BY collection, version, granule_id, revision"
                                .formatted(CatalogSql.REVISION_KEY),
                        true);
        return new Requested(
                inputs > 0 ? id : results > 0 ? reprocessing : null,
                results > 0 ? reprocessing : null,
                inputs + results,
                sql.count("again WHERE input IS NULL AND starts_with(source, '/')") == inputs + results,
                sql.stream(String.class, "SELECT source FROM again UNION ALL SELECT source FROM failed ORDER BY 1"));
    }

    private void keepListed(Filter filter, boolean all) throws SQLException {
        sql.keep(
                "listed",
                "SELECT collection, version, source, granule_id, code, message, rejected_at, attempt FROM "
                        + (all ? "rejects" : "open_rejects") + " WHERE " + filter.condition());
    }
}
