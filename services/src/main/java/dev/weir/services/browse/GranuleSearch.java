package dev.weir.services.browse;

import static java.util.Objects.requireNonNull;

import dev.weir.catalog.sql.SqlText;
import dev.weir.model.granule.GranuleKey;
import dev.weir.services.sql.CatalogSql;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Lists and counts live granules for the console's catalog page: a page of them, a timeline, and the values to filter
 * by.
 */
public record GranuleSearch(CatalogSql sql) {
    private static final int BUCKETS = 120;
    private static final int MAX_LANES = 100;

    /** {@code time} is its place on the timeline, and {@code picture} is as in {@link DerivedBlobs}. */
    public record Entry(
            String collection,
            String version,
            String granuleId,
            int revision,
            Instant time,
            @Nullable String camera,
            @Nullable Integer frameCount,
            @Nullable Map<String, Integer> counts,
            @Nullable Double humanPercent,
            int priority,
            long sizeBytes,
            String state,
            @Nullable String tier,
            boolean held,
            boolean pinned,
            @Nullable String picture) {
        public GranuleKey key() {
            return new GranuleKey(collection, version, granuleId, revision);
        }
    }

    /** {@code where} selects all that match, not only those on this page. */
    public record Page(long total, String where, List<Entry> granules) {}

    /** Buckets of {@code bucketSeconds} from {@code from} on. {@code moreLanes} were left out. */
    public record Timeline(@Nullable Instant from, long bucketSeconds, int buckets, List<Lane> lanes, long moreLanes) {}

    /** A camera, or a collection's satellite granules. Empty buckets are left out. */
    public record Lane(
            String collection, String version, @Nullable String camera, List<Bucket> counts) {}

    /** The granules of one stretch of time. */
    public record Bucket(int index, long granules, long withPeople) {}

    /** The values that occur. Collections are written {@code NAME/VERSION}. */
    public record Facets(
            List<String> collections,
            List<String> cameras,
            List<String> labels,
            List<Integer> priorities,
            List<String> tiers) {}

    private record Span(
            long total, @Nullable Instant first, @Nullable Instant last) {}

    /** It first finds how far back the page goes, from one column, so that few rows are read whole. */
    public Page page(GranuleFilter filter, int offset, int limit) throws SQLException {
        String where = filter.condition();
        List<Instant> cut = sql.list(
                Instant.class,
                "SELECT min(time) FROM (SELECT %s AS time FROM live_granules WHERE %s ORDER BY 1 DESC LIMIT %d) HAVING count(*) > 0"
                        .formatted(GranuleFilter.TIME, where, offset + limit));
        if (cut.isEmpty()) {
            return new Page(0, where, List.of());
        }

        return new Page(sql.count("live_granules WHERE " + where), where, sql.list(Entry.class, """
                SELECT collection, version, granule_id, revision, %1$s AS time, camera, frame_count, counts, human_percent, priority,
                       size_bytes, state, tier, held, pinned, %6$s AS picture
                FROM live_granules WHERE %2$s AND %1$s >= %3$s
                ORDER BY time DESC, collection, version, granule_id LIMIT %4$d OFFSET %5$d
                """.formatted(
                        GranuleFilter.TIME, where, SqlText.literal(cut.get(0)), limit, offset, DerivedBlobs.PICTURE)));
    }

    public Timeline timeline(GranuleFilter filter) throws SQLException {
        String rows = "live_granules WHERE " + filter.condition();
        Span span = sql.one(
                Span.class,
                "SELECT count(*) AS total, min(%1$s) AS first, max(%1$s) AS last FROM %2$s"
                        .formatted(GranuleFilter.TIME, rows));
        if (span.total() == 0) {
            return new Timeline(null, 1, 0, List.of(), 0);
        }
        long from = requireNonNull(filter.from() != null ? filter.from() : span.first())
                .getEpochSecond();
        long last = requireNonNull(filter.until() != null ? filter.until().minusNanos(1) : span.last())
                .getEpochSecond();
        long seconds = Math.max(10, (last - from) / BUCKETS + 1);
        List<Lane> lanes = sql.list(Lane.class, """
                SELECT collection, version, camera, list({'index': index, 'granules': granules, 'with_people': with_people} ORDER BY index) AS counts
                FROM (SELECT collection, version, camera, (epoch_ms(%s) - %d) // %d AS index, count(*) AS granules, count(*) FILTER (human_percent > 0) AS with_people
                      FROM %s GROUP BY ALL)
                GROUP BY ALL ORDER BY collection, version, camera
                """.formatted(GranuleFilter.TIME, from * 1000, seconds * 1000, rows));
        int shown = Math.min(lanes.size(), MAX_LANES);
        return new Timeline(
                Instant.ofEpochSecond(from),
                seconds,
                (int) ((last - from) / seconds + 1),
                lanes.subList(0, shown),
                lanes.size() - shown);
    }

    public Facets facets() throws SQLException {
        return sql.one(Facets.class, """
                SELECT list_sort(list_distinct(coalesce(COLUMNS('(.*)'), []))) AS '\\1'
                FROM (SELECT list(collection || '/' || version) AS collections, list(camera) AS cameras, list(priority) AS priorities, list(tier) AS tiers
                      FROM (SELECT DISTINCT collection, version, camera, priority, tier FROM live_granules)),
                     (SELECT list(label) AS labels FROM (SELECT DISTINCT unnest(map_keys(counts)) AS label FROM live_granules))
                """);
    }
}
