package dev.weir.services.operation;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.weir.model.granule.GranuleKey;
import dev.weir.model.ledger.EventType;
import dev.weir.model.ledger.RequestTerms;
import dev.weir.model.workflow.TierSpec;
import dev.weir.model.workflow.Workflow;
import dev.weir.services.RequestFailure;
import dev.weir.services.select.Selection;
import dev.weir.services.sql.CatalogSql;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Writes the requests of {@code weir move} and the API. A move puts granules in a tier and pins them there, and its
 * release hands them back to the tiers' policies.
 */
public record MoveService(Workflow workflow, CatalogSql sql, RequestWriter requests) {
    /**
     * What {@link #move} asked for.
     *
     * @param keptForNow how many keep a copy in another tier until their hold or lease ends
     * @param referenced selected, but left out; read from the catalog as they are gone through
     */
    public record Requested(
            String operationId,
            String tier,
            long granules,
            long keptForNow,
            long referencedCount,
            Iterable<ReferencedGranule> referenced) {}

    /** What {@link #release} did, in granules. */
    public record Released(long released, long notPinned) {}

    private record Placed(
            GranuleKey key,
            @Nullable Instant placedAt,
            @Nullable String moveId) {}

    private static final String PLACED = "SELECT " + CatalogSql.REVISION_KEY + ", placed_at, move_id FROM ";
    private static final String BY_REVISION = " USING (collection, version, granule_id, revision)";

    /** The latest placement counts, so each row is dated after its granule's last, whatever the clocks say. */
    public Requested move(Selection selection, String tier) throws IOException, SQLException {
        if (workflow.tier(tier).isEmpty()) {
            throw RequestFailure.usage("The workflow has no tier " + tier + ". It has: "
                    + String.join(", ", Lists.transform(workflow.tiers(), TierSpec::name)));
        }
        CopyableSelection chosen = CopyableSelection.of(selection, sql);
        long kept = sql.count("""
                %s SEMI JOIN (
                  SELECT collection, version, granule_id, revision FROM requests WHERE leased AND tier <> $1
                  UNION ALL
                  SELECT collection, version, granule_id, revision FROM copies SEMI JOIN holds USING (collection, version, granule_id)
                  WHERE tier <> $1 AND (kind = 'primary' OR transform IS NOT NULL)) AS kept
                """.formatted(Selection.TABLE) + BY_REVISION, tier);
        String id = UUID.randomUUID().toString();
        requests.commit(Iterables.transform(
                sql.stream(Placed.class, PLACED + Selection.TABLE + " LEFT JOIN placements" + BY_REVISION),
                granule -> requests.after(granule.placedAt())
                        .about(granule.key(), EventType.MOVE_REQUESTED, id, null)
                        .on(new RequestTerms(tier, 0, null))));
        return new Requested(id, tier, chosen.count(), kept, chosen.referencedCount(), chosen.referenced());
    }

    public Released release(Selection selection) throws IOException, SQLException {
        long selected = selection.resolve(sql);
        String pinned = Selection.TABLE + " JOIN placements" + BY_REVISION + " WHERE pinned";
        long released = sql.count(pinned);
        requests.commit(Iterables.transform(
                sql.stream(Placed.class, PLACED + pinned),
                granule -> requests.about(
                        granule.key(), EventType.MOVE_RELEASED, requireNonNull(granule.moveId()), null)));
        return new Released(released, selected - released);
    }
}
