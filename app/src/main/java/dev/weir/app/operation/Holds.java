package dev.weir.app.operation;

import com.google.common.collect.Iterables;
import dev.weir.app.select.Selection;
import dev.weir.app.sql.CatalogSql;
import dev.weir.model.granule.GranuleKey;
import dev.weir.model.ledger.EventType;
import java.io.IOException;
import java.sql.SQLException;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Keeps granules from every automatic deletion, and lets go of them again. */
public final class Holds {
    /**
     * What {@link #hold} did.
     *
     * @param holdId null if all were held already
     * @param tooLate read from the catalog as they are gone through
     */
    public record Placed(
            @Nullable String holdId, long held, long alreadyHeld, long tooLateCount, Iterable<Late> tooLate) {}

    /** A granule that has rolled off in spite of its hold, or still may. */
    public record Late(String collection, String version, String granuleId, String operationId, boolean rolledOff) {}

    /** What {@link #unhold} did, in granules. */
    public record Released(long released, long notHeld) {}

    private record Hold(String collection, String version, String granuleId, int revision, String holdId) {
        GranuleKey key() {
            return new GranuleKey(collection, version, granuleId, revision);
        }
    }

    private static final String WITH_HOLDS = " JOIN holds USING (collection, version, granule_id)";

    private final CatalogSql sql;
    private final Requests requests;

    public Holds(CatalogSql sql, Requests requests) {
        this.sql = sql;
        this.requests = requests;
    }

    /** The job sees every hold that is committed before its order to delete, so a look afterwards tells which are safe. */
    public Placed hold(Selection selection, @Nullable String reason) throws IOException, SQLException {
        long selected = selection.resolve(sql);
        String free = Selection.TABLE + " ANTI" + WITH_HOLDS;
        long held = sql.count(free);
        String holdId = UUID.randomUUID().toString();
        requests.commit(Iterables.transform(
                sql.stream(GranuleKey.class, "FROM " + free),
                granule -> requests.about(granule, EventType.HELD, holdId, reason)));
        sql.refresh();
        sql.keep("late", """
                SELECT collection, version, granule_id, arg_min(operation_id, outcome) AS operation_id,
                       bool_or(outcome = 'deleted') AS rolled_off
                FROM %s AS ours JOIN operation_granules AS member USING (collection, version, granule_id)
                WHERE member.revision >= ours.revision AND (outcome = 'deleted' OR (outcome = 'undecided'
                  AND operation_id IN (SELECT operation_id FROM ledger WHERE event = 'deletion_ordered')))
                GROUP BY ALL
                """.formatted(Selection.TABLE));
        return new Placed(
                held == 0 ? null : holdId,
                held,
                selected - held,
                sql.count("late"),
                sql.stream(Late.class, "FROM late ORDER BY ALL"));
    }

    /** Ends every hold on them, whoever placed it. */
    public Released unhold(Selection selection) throws IOException, SQLException {
        long selected = selection.resolve(sql);
        long released = sql.count(Selection.TABLE + " SEMI" + WITH_HOLDS);
        requests.commit(Iterables.transform(
                sql.stream(
                        Hold.class,
                        "SELECT collection, version, granule_id, revision, hold_id FROM " + Selection.TABLE
                                + WITH_HOLDS),
                hold -> requests.about(hold.key(), EventType.UNHELD, hold.holdId(), null)));
        return new Released(released, selected - released);
    }
}
