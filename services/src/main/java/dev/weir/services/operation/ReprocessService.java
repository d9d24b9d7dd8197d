package dev.weir.services.operation;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.weir.catalog.sql.RowAppender;
import dev.weir.filters.run.FilterLoader;
import dev.weir.filters.run.LoadedFilter;
import dev.weir.model.granule.GranuleKey;
import dev.weir.model.ledger.ReprocessTerms;
import dev.weir.model.workflow.CollectionId;
import dev.weir.model.workflow.CollectionSpec;
import dev.weir.model.workflow.Workflow;
import dev.weir.services.RequestFailure;
import dev.weir.services.check.WorkflowVision;
import dev.weir.services.select.Selection;
import dev.weir.services.sql.CatalogSql;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Writes the requests of {@code weir reprocess} and the API, which have the job run filters again on stored granules. */
public record ReprocessService(CatalogSql sql, RequestWriter requests) {
    /**
     * What a user asks for.
     *
     * @param filters the ids of those to run; with {@code stale}, none stands for all
     * @param stale whether to leave out each granule whose results have the filters' present fingerprints
     */
    public record Wish(List<String> filters, boolean stale, boolean reroute) {
        public Wish {
            if (filters.isEmpty() && !stale && !reroute) {
                throw RequestFailure.usage(
                        "Say what to do: name a filter, or ask for what is stale, or for the routes to be applied anew.");
            }
            filters = List.copyOf(filters);
        }
    }

    /**
     * What {@link #reprocess} asked for. The id is null where nothing was stale.
     *
     * @param upToDate selected, and left out since none of their results is stale
     * @param withoutFilter selected, and left out since their collection has no such filter, or they are referenced
     */
    public record Requested(@Nullable String operationId, long granules, long upToDate, long withoutFilter) {}

    /** One granule, and the filters that are to run on it. */
    public record Part(GranuleKey key, List<String> filters) {}

    private record Group(String collection, String version, boolean footage, boolean mirrored) {}

    /** {@code workflow} is what the job runs, or will run when it next starts. */
    public Requested reprocess(Selection selection, Wish wish, Workflow workflow) throws IOException, SQLException {
        long selected = selection.resolve(sql);
        sql.keep("chosen", """
                SELECT collection, version, granule_id, revision, camera IS NOT NULL AS footage, site IN (SELECT site FROM sites) AS mirrored
                FROM granules SEMI JOIN %s USING (collection, version, granule_id, revision) WHERE len(blobs) > 0
                """.formatted(Selection.TABLE));
        keepWanted(wish, workflow);
        sql.keep("parts", """
                SELECT %s, list(filter_id ORDER BY filter_id) FILTER (filter_id <> '' AND due) AS filters, bool_or(due) AS any_due
                FROM (SELECT *, %s AS due FROM chosen JOIN wanted USING (collection, version, footage, mirrored)
                      LEFT JOIN (%s) USING (collection, version, granule_id, revision, filter_id))
                GROUP BY collection, version, granule_id, revision
                """.formatted(
                        CatalogSql.REVISION_KEY,
                        wish.stale() ? "had IS DISTINCT FROM fingerprint" : "true",
                        "SELECT collection, version, granule_id, revision, filter_id, fingerprint AS had FROM results WHERE newest AND status IN ('ok', 'skipped') AND "
                                + wish.stale()));
        long applicable = sql.count("parts");
        if (applicable == 0) {
            throw RequestFailure.failed(
                    "No selected granule has stored files and a collection with filters in the workflow, so there is nothing to reprocess.");
        }
        long due = sql.count("parts WHERE any_due");
        String id = request("SELECT key, coalesce(filters, []) AS filters FROM parts WHERE any_due", wish.reroute());
        return new Requested(due == 0 ? null : id, due, applicable - due, selected - applicable);
    }

    /** Commits one operation for the {@link Part}s that a query gives, and returns its id. */
    public String request(String parts, boolean reroute) throws IOException {
        String id = UUID.randomUUID().toString();
        requests.commit(Iterables.transform(
                sql.stream(Part.class, parts),
                part -> new ReprocessTerms(part.filters(), reroute)
                        .request(id, part.key(), requests.actor(), requests.now())));
        return id;
    }

    /** Fills the table {@code wanted} with the filters for each group of granules. An empty id stands for routes alone. */
    private void keepWanted(Wish wish, Workflow workflow) throws IOException, SQLException {
        List<Group> groups =
                sql.list(Group.class, "SELECT DISTINCT collection, version, footage, mirrored FROM chosen");
        Set<String> known = new TreeSet<>();
        try (RowAppender wanted = sql.fill(
                "listed_filters",
                "collection TEXT, version TEXT, footage TEXT, mirrored TEXT, filter_id TEXT, fingerprint TEXT")) {
            for (Group group : groups) {
                CollectionSpec collection = group.mirrored()
                        ? null
                        : workflow.collection(new CollectionId(group.collection(), group.version()))
                                .orElse(null);
                if (group.mirrored() && wish.stale()) {
                    throw RequestFailure.usage(
                            "Only a site knows the code of its filters. Name the filter, or ask for what is stale at the site.");
                }
                List<String> ids = collection != null
                        ? collection.filtersOf(group.footage()).ids()
                        : group.mirrored() ? wish.filters() : List.of();
                known.addAll(ids);
                boolean onlyRoutes =
                        wish.filters().isEmpty() && !wish.stale() && (collection != null || group.mirrored());
                for (String id : onlyRoutes ? List.of("") : ids) {
                    if (wish.filters().isEmpty() || wish.filters().contains(id)) {
                        wanted.add(
                                group.collection(),
                                group.version(),
                                group.footage(),
                                group.mirrored(),
                                id,
                                wish.stale() ? fingerprintOf(id, requireNonNull(collection), workflow) : "");
                    }
                }
            }
        }
        for (String id : wish.filters()) {
            if (!known.contains(id) && !groups.isEmpty()) {
                throw RequestFailure.usage("The selected granules have no filter " + id
                        + (known.isEmpty() ? "." : ". Their filters are: " + String.join(", ", known)));
            }
        }
        sql.keep(
                "wanted",
                "SELECT * REPLACE (footage::BOOLEAN AS footage, mirrored::BOOLEAN AS mirrored) FROM listed_filters");
    }

    private static String fingerprintOf(String id, CollectionSpec collection, Workflow workflow) {
        try (LoadedFilter filter = new FilterLoader(new WorkflowVision(workflow), line -> {})
                .load(collection.allFilters().find(id).orElseThrow(), collection)) {
            return filter.fingerprint();
        } catch (IOException unusable) {
            throw RequestFailure.failed("To tell what is stale, the filter " + id
                    + " must start on this machine, and it cannot: " + unusable.getMessage());
        }
    }
}
