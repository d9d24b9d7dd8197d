package dev.weir.services.rolloff;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import dev.weir.model.lifecycle.MatchedRule;
import dev.weir.model.lifecycle.RetentionForecast;
import dev.weir.model.lifecycle.RolloffEligibility;
import dev.weir.model.rolloff.DeletionBrake;
import dev.weir.model.workflow.CollectionSpec;
import dev.weir.model.workflow.Workflow;
import dev.weir.services.sql.CatalogSql;
import java.sql.SQLException;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.io.function.IOBiConsumer;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/**
 * Counts what a roll-off at some time would delete or reduce of today's catalog, for {@code weir rolloff plan} and the
 * console. {@link RolloffPreview} judges each granule, and the job's {@link DeletionBrake} the totals. It changes nothing.
 */
public record DryRun(Workflow workflow, CatalogSql sql, CollectionSpec collection, Instant at) {
    /** A granule joins the brake's count with its first revision, and again with one that follows a roll-off. */
    private static final String LIVE_COUNT = """
            WITH revisions AS (
              SELECT processed_at, rolled_off_at,
                     lag(rolled_off_at IS NOT NULL, 1, true) OVER (PARTITION BY granule_id ORDER BY revision) AS joins
              FROM (FROM granules WHERE %1$s)
              LEFT JOIN (SELECT granule_id, revision, min(event_time) AS rolled_off_at FROM ledger
                         WHERE event = 'rolled_off' AND %1$s GROUP BY ALL) USING (granule_id, revision))
            SELECT epoch_ms(time) // 1000 AS second, count_if(joins) AS joined, count_if(NOT joins) AS gone
            FROM (SELECT processed_at AS time, joins FROM revisions WHERE joins
                  UNION ALL SELECT rolled_off_at, false FROM revisions WHERE rolled_off_at IS NOT NULL)
            GROUP BY ALL
            """;

    /** A granule has the rendition of its latest demotion, as in the job, and leaves the counts when it rolls off. */
    private static final String RENDITION_COUNT = """
            WITH chunks AS (FROM granules ANTI JOIN sites USING (site) WHERE %1$s AND len(blobs) > 0
            ), changes AS (
              SELECT granule_id, revision, processed_at AS time, '' AS rendition FROM chunks
              UNION ALL
              SELECT granule_id, revision, event_time, if(event = 'rolled_off', NULL, coalesce(transform, ''))
              FROM (FROM ledger WHERE %1$s AND event IN ('demotion_ordered', 'rolled_off'))
              SEMI JOIN chunks USING (granule_id, revision)
            ), steps AS (
              SELECT time, rendition IS NOT DISTINCT FROM %2$s AS counted,
                     lag(counted, 1, false) OVER (PARTITION BY granule_id, revision ORDER BY time) AS before
              FROM changes)
            SELECT epoch_ms(time) // 1000 AS second, count_if(counted) AS joined, count_if(before) AS gone
            FROM steps WHERE counted <> before GROUP BY ALL
            """;

    private record Change(long second, long joined, long gone) {}

    /** The granules that are due for a deletion, or those that are due for a transform. */
    private static final class Due {
        private final Multiset<String> keptBy = HashMultiset.create();
        private long going;
        private long identified;
        private long doubtful;

        /** Returns whether nothing keeps the granule. */
        boolean add(RolloffEligibility granule) {
            if (granule.obstacle() != null) {
                keptBy.add(granule.obstacle());
                return false;
            }
            going++;
            identified += granule.undecidedIn().isPresent() ? 1 : 0;
            doubtful += requireNonNull(granule.due()).doubtful() ? 1 : 0;
            return true;
        }
    }

    private final class Totals {
        private final Map<String, Long> byRule = new LinkedHashMap<>();
        private final Multiset<String> byReplacedRendition = TreeMultiset.create();
        private final Due deletions = new Due();
        private final Due transforms = new Due();
        private long undated;
        private long notDue;

        /** Returns whether the granule would be deleted or reduced. */
        boolean add(RetentionForecast forecast) {
            RolloffEligibility granule = forecast.eligibility();
            MatchedRule due = granule.due();
            if (due != null && due.reduction() == null) {
                boolean goes = deletions.add(granule);
                byRule.merge(due.rule(), goes ? 1L : 0L, Long::sum);
                return goes;
            }
            if (collection.rolloff().rules().stream()
                    .anyMatch(rule -> RolloffPreview.lacksDate(rule, granule.dates()))) {
                undated++;
            } else {
                notDue++;
            }
            return due != null
                    && transforms.add(granule)
                    && byReplacedRendition.add(
                            requireNonNull(forecast.settled()).copy().rendition());
        }
    }

    /** Tells the listener the id of each granule that would go or be reduced; {@link MatchedRule#reduction} says which. */
    public RolloffPlan plan(IOBiConsumer<String, MatchedRule> listener) throws SQLException {
        Totals totals = new Totals();
        RolloffPreview.ruleTypes(workflow, collection).forEach(rule -> totals.byRule.put(rule, 0L));
        RolloffPreview.TooYoung young = new RolloffPreview(workflow, sql, collection).all(at, forecast -> {
            if (totals.add(forecast)) {
                RolloffEligibility granule = forecast.eligibility();
                Uncheck.accept(listener, granule.key().granuleId(), requireNonNull(granule.due()));
            }
        });
        Due deletions = totals.deletions;
        Due transforms = totals.transforms;
        return new RolloffPlan(
                totals.byRule,
                new RolloffPlan.Kept(
                        deletions.keptBy.size() + totals.undated + totals.notDue + young.granules(),
                        deletions.keptBy.count(RolloffEligibility.HELD),
                        deletions.keptBy.count(RolloffEligibility.IN_SPOOL),
                        totals.undated + young.undated(),
                        totals.notDue + young.granules() - young.undated(),
                        deletions.keptBy.count(RolloffEligibility.LEASED)),
                deletions.identified,
                deletions.doubtful,
                brake(deletions.going, null).orElse(null),
                new RolloffPlan.Transforms(
                        transforms.going,
                        transforms.keptBy.count(RolloffEligibility.HELD),
                        transforms.keptBy.count(RolloffEligibility.LEASED),
                        transforms.identified,
                        totals.byReplacedRendition.entrySet().stream()
                                .flatMap(each -> brake(each.getCount(), each.getElement()).stream())
                                .findFirst()
                                .orElse(null)));
    }

    /** Why taking so many granules would need approval. A transform is measured against the {@code rendition} that it replaces. */
    private Optional<String> brake(long granules, @Nullable String rendition) {
        String ours = CatalogSql.condition(collection.id());
        String changes = rendition == null
                ? LIVE_COUNT.formatted(ours)
                : RENDITION_COUNT.formatted(ours, CatalogSql.literal(rendition));
        DeletionBrake brake = new DeletionBrake(0, List.of());
        for (Change change : sql.stream(Change.class, changes)) {
            brake.add(Instant.ofEpochSecond(change.second()), change.joined(), change.gone(), at);
        }
        return brake.brake(granules, rendition, collection.rolloff().maxShrinkPercent(), at);
    }
}
