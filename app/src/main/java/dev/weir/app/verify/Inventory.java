package dev.weir.app.verify;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Multimaps;
import com.google.common.io.Resources;
import dev.weir.app.sql.CatalogSql;
import dev.weir.model.lifecycle.CopyNames;
import dev.weir.model.naming.KeySet;
import dev.weir.model.naming.Names;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** What the catalog says should be in the stores. */
final class Inventory {
    /** The folders of the hour and the kind of order, which a key has besides what tells it from the blob's others. */
    private static final Pattern INCIDENTAL =
            Pattern.compile("/[+-]?\\d+/\\d\\d/\\d\\d/\\d\\d(?=/[^/]+$)|(?<=\\.)(copy|reduced)-\\w{6}-(?=\\d+\\.)");

    private record Next(String collection, String version, String granuleId, int revision, String blob, long number) {}

    private final CatalogSql sql;
    private final String expected;

    Inventory(CatalogSql sql) throws IOException {
        this.sql = sql;
        this.expected =
                "FROM (" + Resources.toString(Resources.getResource(Inventory.class, "expected.sql"), UTF_8) + ")";
    }

    void refresh() throws IOException, SQLException {
        sql.refresh();
    }

    /** All that may lie in a place, whichever site put it there. */
    Iterable<Expected> in(Place place) {
        return place.isSpool()
                ? sql.stream(Expected.class, expected + " WHERE tier IS NULL ORDER BY object_key, blob")
                : sql.stream(
                        Expected.class,
                        expected + " WHERE tier = ? OR starts_with(uri, ?) ORDER BY object_key",
                        place.name(),
                        place.uri());
    }

    /** The objects of the same blobs as these, in every place. */
    Function<Expected, Set<Expected>> kinOf(List<Expected> objects) throws SQLException {
        Object[] ids = objects.stream().map(Expected::granuleId).distinct().toArray();
        String marks = String.join(", ", Collections.nCopies(ids.length, "?"));
        ImmutableListMultimap<String, Expected> byBlob = Multimaps.index(
                sql.list(
                        Expected.class,
                        expected + " WHERE granule_id IN (" + marks + ") ORDER BY tier, object_key",
                        ids),
                Inventory::blobOf);
        return object -> ImmutableSet.copyOf(byBlob.get(blobOf(object)));
    }

    /**
     * Tells the keys under which the job would write its next copies to a tier. Such an object may wait long for its
     * {@code stored} row: while it is read back, or from a crash until the next run.
     */
    Predicate<String> nextKeysIn(Place tier) {
        KeySet.Builder keys = new KeySet.Builder();
        for (Next next : sql.stream(Next.class, """
                WITH wanted AS (
                    SELECT collection, version, granule_id, revision, blob FROM blobs
                    ANTI JOIN freed_blobs
                        USING (collection, version, granule_id, revision, blob)
                    UNION
                    SELECT collection, version, granule_id, revision, blob FROM blobs
                    SEMI JOIN (FROM ledger WHERE event IN ('populate_requested', 'move_requested', 'demotion_ordered',
                        'copy_lost')) AS moved USING (collection, version, granule_id, revision))
                SELECT collection, version, granule_id, revision, blob, count(DISTINCT order_id) + 1 AS number
                FROM wanted
                LEFT JOIN (FROM ledger WHERE event = 'stored' AND tier = ?) AS made
                    USING (collection, version, granule_id, revision, blob)
                GROUP BY ALL
                """, tier.name())) {
            keys.add(Names.segment(next.collection()) + "/" + Names.segment(next.version()) + "/"
                    + Names.segment(next.granuleId()) + ".r" + next.revision() + "." + next.number() + "."
                    + Names.segment(next.blob()));
        }
        KeySet all = keys.build();
        return key -> all.contains(INCIDENTAL.matcher(CopyNames.unmarked(key)).replaceAll(""));
    }

    private static String blobOf(Expected object) {
        return Names.hash(object.granule().flat(), object.blob());
    }
}
