package dev.weir.app.report;

import com.google.common.collect.Lists;
import dev.weir.app.output.Json;
import dev.weir.app.sql.CatalogSql;
import dev.weir.model.reject.Redrive;
import dev.weir.model.workflow.CollectionId;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;

/** The dead letters, and requests to try them again. */
public final class Rejects {
    private static final String FILTER = " WHERE $1 IN ('', collection) AND lower($2) IN ('', code)"
            + " AND (len($3::JSON::VARCHAR[]) = 0 OR list_contains($3::JSON::VARCHAR[], source))";

    /** An input that was refused. */
    public record Entry(
            String collection,
            String version,
            String source,
            String code,
            String message,
            Instant rejectedAt,
            int attempt) {}

    /** Which rejects are meant. What is empty matches all. */
    public record Selection(String collection, String code, List<String> sources) {}

    private record Named(String collection) {}

    private record Attempts(String collection, String version, String source, int latest) {}

    private final CatalogSql sql;

    public Rejects(CatalogSql sql) {
        this.sql = sql;
    }

    /** Those that still stand or, with {@code all}, also those that were made good. */
    public List<Entry> list(Selection selection, boolean all) throws SQLException, IOException {
        return sql.list(
                Entry.class,
                "SELECT collection, version, source, code, message, rejected_at, attempt FROM "
                        + (all ? "rejects" : "open_rejects") + FILTER + " ORDER BY rejected_at, source",
                parameters(selection));
    }

    /** The collections that have ever had one. */
    public List<String> collections() throws SQLException {
        return Lists.transform(sql.list(Named.class, "SELECT DISTINCT collection FROM rejects"), Named::collection);
    }

    /** One request for each selected source that still stands rejected. */
    public List<Redrive> redrives(Selection selection) throws SQLException, IOException {
        return sql
                .list(
                        Attempts.class,
                        "SELECT collection, version, source, max(attempt) AS latest FROM rejects SEMI JOIN (FROM open_rejects"
                                + FILTER + ") USING (collection, version, source) GROUP BY ALL ORDER BY source",
                        parameters(selection))
                .stream()
                .map(row ->
                        new Redrive(new CollectionId(row.collection(), row.version()), row.source(), row.latest() + 1))
                .toList();
    }

    private static Object[] parameters(Selection selection) throws IOException {
        return new Object[] {
            selection.collection(), selection.code(), Json.MAPPER.writeValueAsString(selection.sources())
        };
    }
}
