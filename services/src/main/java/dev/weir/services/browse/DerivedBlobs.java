package dev.weir.services.browse;

import dev.weir.catalog.sql.SqlText;
import dev.weir.model.granule.Blob;
import dev.weir.model.granule.GranuleKey;
import dev.weir.model.granule.Reprocessing;
import dev.weir.services.report.Explanation;
import dev.weir.services.sql.CatalogSql;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The names of a granule's derived blobs, for the console. A reprocessing gives its blobs new names, so a browser that
 * has kept an earlier one does not show it again.
 *
 * @param picture a chunk's thumbnail, or the first image that a filter made of a satellite granule; the newest of it
 * @param newest the last that was made of each {@linkplain Blob#plainName plain name}
 * @param earlier the others
 */
public record DerivedBlobs(@Nullable String picture, List<String> newest, List<String> earlier) {
    /** An SQL expression for the picture of a row of {@code live_granules} or {@code current_granules}. */
    static final String PICTURE = """
            [b.name FOR b IN blobs IF b.kind = 'derived' AND %s = if(camera IS NOT NULL, %s,
              [%s FOR c IN blobs IF c.kind = 'derived' AND regexp_matches(c.name, '(?i)/.*[.](png|jpe?g)$')][1])][-1]
            """.formatted(plain("b.name"), SqlText.literal(Blob.THUMBNAIL), plain("c.name"));

    public static DerivedBlobs of(CatalogSql sql, Explanation.Subject granule) throws SQLException {
        if (granule.revision() == null) {
            return new DerivedBlobs(null, List.of(), List.of());
        }
        GranuleKey key =
                new GranuleKey(granule.collection(), granule.version(), granule.granuleId(), granule.revision());
        return sql.one(DerivedBlobs.class, """
                SELECT picture, newest, [n FOR n IN names IF NOT list_contains(newest, n)] AS earlier
                FROM (SELECT *, [n FOR n IN names IF n = [m FOR m IN names IF %s = %s][-1]] AS newest
                      FROM (SELECT %s AS picture, [b.name FOR b IN blobs IF b.kind = 'derived'] AS names
                            FROM current_granules WHERE %s))
                """.formatted(plain("m"), plain("n"), PICTURE, FrameListing.condition(key)));
    }

    private static String plain(String name) {
        return "regexp_replace(" + name + ", '^" + Reprocessing.ID_PREFIX + "[^/]*/', '')";
    }
}
