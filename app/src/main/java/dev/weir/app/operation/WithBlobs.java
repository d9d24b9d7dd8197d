package dev.weir.app.operation;

import dev.weir.app.CommandFailure;
import dev.weir.app.select.Selection;
import dev.weir.app.sql.CatalogSql;
import java.io.IOException;
import java.sql.SQLException;

/** A selection less its referenced granules, of which Weir has nothing to copy. */
record WithBlobs(long count, long referencedCount, Iterable<Referenced> referenced) {
    /** Leaves the others in {@link Selection#TABLE}, and fails if there are none. */
    static WithBlobs of(Selection selection, CatalogSql sql) throws IOException, SQLException {
        long selected = selection.resolve(sql);
        sql.keep("left_out", """
                SELECT collection, version, granule_id, coalesce(flatten([f.uris FOR f IN files]), []) AS uris
                FROM granules SEMI JOIN %s USING (collection, version, granule_id, revision)
                WHERE len(blobs) = 0
                """.formatted(Selection.TABLE));
        long leftOut = sql.count("left_out");
        Iterable<Referenced> referenced = sql.stream(Referenced.class, "FROM left_out ORDER BY ALL");
        if (leftOut == selected) {
            throw CommandFailure.failed("Only referenced granules are selected, and Weir has no blobs of those."
                    + " Their files are at the provider:\n"
                    + String.join("\n", Referenced.describe(referenced, leftOut)));
        }
        sql.keep(
                Selection.TABLE,
                "FROM " + Selection.TABLE + " ANTI JOIN left_out USING (collection, version, granule_id)");
        return new WithBlobs(selected - leftOut, leftOut, referenced);
    }
}
