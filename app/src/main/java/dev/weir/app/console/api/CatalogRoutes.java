package dev.weir.app.console.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.weir.app.console.api.ApiRoute.Kind;
import dev.weir.model.granule.GranuleKey;
import dev.weir.services.RequestFailure;
import dev.weir.services.browse.DerivedBlobs;
import dev.weir.services.browse.FrameListing;
import dev.weir.services.browse.GranuleFilter;
import dev.weir.services.browse.GranuleSearch;
import dev.weir.services.delivery.BlobDownloads;
import dev.weir.services.delivery.Download;
import dev.weir.services.home.JobLiveness;
import dev.weir.services.report.Explanation;
import dev.weir.services.report.GranuleExplainer;
import dev.weir.services.session.CatalogSession;
import dev.weir.services.session.LimitedSql;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** The routes that find granules, explain one, fetch its bytes, and run a user's query. */
final class CatalogRoutes {
    private static final int QUERIES_AT_ONCE = 2;

    record Search(
            @JsonPropertyDescription(
                    "A date, a time, or a distance from now such as -1d. It goes by the scan, else by the arrival.")
            @Nullable
            String from,

            @JsonPropertyDescription("As from, and not included.") @Nullable
            String until,

            @JsonPropertyDescription("NAME or NAME/VERSION.") @Nullable
            String collection,

            @Nullable String camera,

            @JsonPropertyDescription("Seen at least once, such as person.") @Nullable
            String label,

            @Nullable Integer priority,
            @Nullable String tier,

            @JsonPropertyDescription("stored, spooled, in_input, referenced or lost.") @Nullable
            String state,

            @JsonPropertyDescription("Any part of a granule's id, in any letter case.") @Nullable
            String id,

            @JsonPropertyDescription("Up to 100000.") @Nullable
            Integer offset,

            @JsonPropertyDescription("From 1 to 1000; by default 48.") @Nullable
            Integer limit) {
        GranuleFilter filter() {
            if (state != null && !state.matches("(?i)stored|spooled|in_input|referenced|lost")) {
                throw RequestFailure.usage("state takes stored, spooled, in_input, referenced or lost.");
            }
            return new GranuleFilter(
                    RequestValues.time("from", from),
                    RequestValues.time("until", until),
                    RequestValues.collection(collection),
                    camera,
                    label,
                    priority,
                    tier,
                    state,
                    id);
        }
    }

    record OneGranule(
            String id,
            @Nullable String collection,
            @Nullable Integer revision,

            @JsonPropertyDescription(
                    "Leaves out where its blobs stand in their queues, which is slow in a large catalog.")
            boolean quick) {}

    record Detail(Explanation explanation, List<FrameListing.Frame> frames, DerivedBlobs derived) {}

    /** With a {@code frame}, the image of that name within the blob. */
    record OneBlob(
            String collection,
            String version,
            String id,
            int revision,
            String blob,
            @Nullable String frame) {}

    record Sql(String query) {}

    private CatalogRoutes() {}

    static List<ApiRoute<?>> all() {
        BlobDownloads blobs = new BlobDownloads();
        Semaphore queries = new Semaphore(QUERIES_AT_ONCE);
        return List.of(
                Kind.READ.at(
                        "/api/granules",
                        "Live granules, newest first.",
                        Search.class,
                        GranuleSearch.Page.class,
                        (session, search) -> {
                            GranuleSearch.Page page = new GranuleSearch(session.sql())
                                    .page(
                                            search.filter(),
                                            RequestValues.between("offset", search.offset(), 0, 100_000, 0),
                                            RequestValues.between("limit", search.limit(), 1, 1000, 48));
                            blobs.expectThumbnailsOf(page.granules());
                            return page;
                        }),
                Kind.READ.at(
                        "/api/timeline",
                        "The same granules, counted over time for each camera or collection.",
                        Search.class,
                        GranuleSearch.Timeline.class,
                        (session, search) -> new GranuleSearch(session.sql()).timeline(search.filter())),
                Kind.REPORT.at(
                        "/api/facets",
                        "The values that the filters can take.",
                        ApiRoute.None.class,
                        GranuleSearch.Facets.class,
                        (session, none) -> new GranuleSearch(session.sql()).facets()),
                Kind.READ.at(
                        "/api/granule",
                        "What weir explain shows, a chunk's frames with their boxes, and which derived blobs are the newest.",
                        OneGranule.class,
                        Detail.class,
                        CatalogRoutes::detail),
                Kind.READ.at(
                        "/api/blob",
                        "A blob or one of its frames, from the first tier or the spool. Any other needs a populate.",
                        OneBlob.class,
                        Download.class,
                        (session, one) -> blobs.open(
                                session,
                                new GranuleKey(one.collection(), one.version(), one.id(), one.revision()),
                                one.blob(),
                                one.frame())),
                Kind.QUERY.at(
                        "/api/sql",
                        "One SELECT on the catalog, for " + LimitedSql.TIME_LIMIT.toSeconds() + " seconds and "
                                + LimitedSql.MAX_ROWS + " rows at most.",
                        Sql.class,
                        LimitedSql.Rows.class,
                        (session, sql) -> query(session, sql, queries)));
    }

    private static LimitedSql.Rows query(CatalogSession session, Sql sql, Semaphore queries) throws Exception {
        if (!queries.tryAcquire()) {
            throw new HttpRefusal(429, QUERIES_AT_ONCE + " queries are running already. Try again in a moment.");
        }
        try {
            return LimitedSql.run(session, sql.query());
        } finally {
            queries.release();
        }
    }

    private static Detail detail(CatalogSession session, OneGranule one) throws Exception {
        Explanation explanation = new GranuleExplainer(
                        session.workflow(),
                        session.sql(),
                        session.job().state() != JobLiveness.State.RUNNING,
                        session.now(),
                        !one.quick())
                .explain(one.id(), RequestValues.collection(one.collection()), one.revision());
        return new Detail(
                explanation,
                FrameListing.of(session.sql(), explanation),
                DerivedBlobs.of(session.sql(), explanation.granule()));
    }
}
