package dev.weir.app.console.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.weir.app.CommandFailure;
import dev.weir.app.browse.Browser;
import dev.weir.app.browse.Filter;
import dev.weir.app.browse.Frames;
import dev.weir.app.console.Call;
import dev.weir.app.console.Route;
import dev.weir.app.console.Route.Kind;
import dev.weir.app.home.Liveness;
import dev.weir.app.report.Explainer;
import dev.weir.app.report.Explanation;
import dev.weir.model.granule.GranuleKey;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finding granules, looking at one, and fetching its bytes. */
final class CatalogRoutes {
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
        Filter filter() {
            if (state != null && !state.matches("(?i)stored|spooled|in_input|referenced|lost")) {
                throw CommandFailure.usage("state takes stored, spooled, in_input, referenced or lost.");
            }
            return new Filter(
                    Values.time("from", from),
                    Values.time("until", until),
                    Values.collection(collection),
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

    record Detail(Explanation explanation, List<Frames.Frame> frames) {}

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

    static List<Route<?>> all() {
        Blobs blobs = new Blobs();
        WebSql web = new WebSql();
        return List.of(
                new Route<>(
                        Kind.READ,
                        "/api/granules",
                        "Live granules, newest first.",
                        Search.class,
                        Browser.Page.class,
                        (call, search) -> {
                            Browser.Page page = new Browser(call.sql())
                                    .page(
                                            search.filter(),
                                            Values.between("offset", search.offset(), 0, 100_000, 0),
                                            Values.between("limit", search.limit(), 1, 1000, 48));
                            blobs.expectThumbnailsOf(page.granules());
                            return page;
                        }),
                new Route<>(
                        Kind.READ,
                        "/api/timeline",
                        "The same granules, counted over time for each camera or collection.",
                        Search.class,
                        Browser.Timeline.class,
                        (call, search) -> new Browser(call.sql()).timeline(search.filter())),
                new Route<>(
                        Kind.REPORT,
                        "/api/facets",
                        "The values that the filters can take.",
                        Route.None.class,
                        Browser.Facets.class,
                        (call, none) -> new Browser(call.sql()).facets()),
                new Route<>(
                        Kind.READ,
                        "/api/granule",
                        "What weir explain shows, and a chunk's frames with their boxes.",
                        OneGranule.class,
                        Detail.class,
                        CatalogRoutes::detail),
                new Route<>(
                        Kind.READ,
                        "/api/blob",
                        "A blob or one of its frames, from the first tier or the spool. Any other needs a populate.",
                        OneBlob.class,
                        Route.Download.class,
                        (call, one) -> blobs.open(
                                call,
                                new GranuleKey(one.collection(), one.version(), one.id(), one.revision()),
                                one.blob(),
                                one.frame())),
                new Route<>(
                        Kind.QUERY,
                        "/api/sql",
                        "One SELECT on the catalog, for " + WebSql.TIME_LIMIT.toSeconds() + " seconds and "
                                + WebSql.MAX_ROWS + " rows at most.",
                        Sql.class,
                        WebSql.Rows.class,
                        (call, sql) -> web.run(call, sql.query())));
    }

    private static Detail detail(Call call, OneGranule one) throws IOException, SQLException {
        Explanation explanation = new Explainer(
                        call.workflow(),
                        call.sql(),
                        call.job().state() != Liveness.State.RUNNING,
                        call.now(),
                        !one.quick())
                .explain(one.id(), Values.collection(one.collection()), one.revision());
        return new Detail(explanation, Frames.of(call.sql(), explanation));
    }
}
