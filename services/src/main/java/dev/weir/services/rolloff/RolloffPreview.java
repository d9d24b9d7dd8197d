package dev.weir.services.rolloff;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import com.google.common.collect.PeekingIterator;
import dev.weir.catalog.sql.SqlText;
import dev.weir.model.granule.GranuleKey;
import dev.weir.model.lifecycle.GranuleFacts;
import dev.weir.model.lifecycle.GranuleTracker;
import dev.weir.model.lifecycle.MatchedRule;
import dev.weir.model.lifecycle.RetentionForecast;
import dev.weir.model.lifecycle.RolloffEligibility;
import dev.weir.model.rolloff.SameTimeGranules;
import dev.weir.model.workflow.CollectionId;
import dev.weir.model.workflow.CollectionSpec;
import dev.weir.model.workflow.Invalidation;
import dev.weir.model.workflow.TierSpec;
import dev.weir.model.workflow.Tiering;
import dev.weir.model.workflow.Workflow;
import dev.weir.services.sql.CatalogSql;
import dev.weir.services.sql.PauseReader;
import dev.weir.workflow.running.RecordedRules;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Applies a collection's rules to its live granules, for {@link DryRun} and {@code weir explain}. It folds each granule's
 * history and asks the job's {@link GranuleTracker} and {@link SameTimeGranules}. SQL only finds the granules that share a
 * begin and an end, and spares the fold those that are too young for any rule.
 */
public record RolloffPreview(Workflow workflow, CatalogSql sql, CollectionSpec collection) {
    private static final String SUSPECT = "clock_suspect IS TRUE";
    private static final String NO_SCENE = "begin_time IS NULL OR end_time IS NULL OR " + SUSPECT;

    /** A derived blob bears on roll-off only while it is in the spool, so the fold can do without those of these granules. */
    private static final String OUT_OF_SPOOL =
            "granule_id NOT IN (SELECT granule_id FROM blobs ANTI JOIN freed_blobs USING (" + SqlText.KEY
                    + ", revision, blob))";

    /** The granules that share a scene with ours. Those of ours that have rolled off count too, as in the job. */
    private static final String MATES = """
            FROM (SELECT struct_pack(collection, version, granule_id, revision) AS key, begin_time, end_time, stored, processed_at
                  FROM compared
                  UNION ALL
                  SELECT struct_pack(collection, version, granule_id, revision), begin_time, end_time, false, processed_at
                  FROM (FROM granules WHERE %s AND clock_suspect IS NOT TRUE)
                  SEMI JOIN (FROM ledger WHERE event = 'rolled_off') USING (collection, version, granule_id, revision)
                  ANTI JOIN compared USING (collection, version, granule_id)
                  QUALIFY revision = max(revision) OVER (PARTITION BY granule_id, begin_time, end_time))
            SEMI JOIN asked USING (begin_time, end_time)
            ORDER BY begin_time, end_time
            """;

    private record Mate(GranuleKey key, Instant beginTime, Instant endTime, boolean stored, Instant processedAt) {
        /** Negative if its scene comes before that of a granule with these dates, which must have a begin and an end. */
        int compareScene(GranuleFacts.Dates dates) {
            int byBegin = beginTime.compareTo(requireNonNull(dates.begin()));
            return byBegin != 0 ? byBegin : endTime.compareTo(requireNonNull(dates.end()));
        }
    }

    /** How many live granules no rule can have reached, and how many of those lack a date that a rule needs. */
    record TooYoung(long granules, long undated) {}

    /** In their order; a tier's policy to delete comes last. */
    public static List<String> ruleTypes(Workflow workflow, CollectionSpec collection) {
        List<String> types =
                new ArrayList<>(Lists.transform(collection.rolloff().rules(), Invalidation::type));
        if (workflow.tiers().stream()
                .anyMatch(tier -> workflow.tiering(collection.id(), tier.name()).delete())) {
            types.add(MatchedRule.TIERING);
        }
        return types;
    }

    /** Whether a tier's policy reduces its granules. Only a filter reduces a satellite's. */
    public static boolean reduces(Workflow workflow, CollectionSpec collection) {
        return workflow.tiers().stream()
                .map(tier -> workflow.tiering(collection.id(), tier.name()))
                .anyMatch(
                        policy -> policy.transform() != null && (collection.takesFrames() || policy.filter() != null));
    }

    /** Whether an execution could find anything to delete or to reduce. */
    public static boolean hasRules(Workflow workflow, CollectionSpec collection) {
        return !ruleTypes(workflow, collection).isEmpty() || reduces(workflow, collection);
    }

    public static String noRule(CollectionSpec collection) {
        return collection.id()
                + " has no granule_invalidations, and no tier deletes its granules, so nothing of it rolls off.";
    }

    /** An SQL condition on {@code live_granules}: the granule lacks a date that a rule of its collection needs. */
    public static String undated(Workflow workflow) {
        List<String> cases = new ArrayList<>(List.of("false"));
        for (CollectionSpec collection : workflow.collections()) {
            for (Invalidation rule : collection.rolloff().rules()) {
                if (rule instanceof Invalidation.ScienceDate) {
                    cases.add(CatalogSql.condition(collection.id()) + " AND (produced_at IS NULL OR " + SUSPECT + ")");
                } else if (rule instanceof Invalidation.CrossCollection) {
                    cases.add(CatalogSql.condition(collection.id()) + " AND (" + NO_SCENE + ")");
                }
            }
        }
        return "(" + String.join(" OR ", cases) + ")";
    }

    /** Whether a granule with these dates lacks one that the rule needs. {@link #undated} says the same in SQL. */
    public static boolean lacksDate(Invalidation rule, GranuleFacts.Dates dates) {
        return rule instanceof Invalidation.CrossCollection
                ? dates.begin() == null || dates.end() == null
                : rule instanceof Invalidation.ScienceDate && dates.produced() == null;
    }

    /** Of one granule, if it is live. */
    public Optional<RetentionForecast> one(String granuleId, Instant at) throws SQLException {
        String named = "granule_id = " + CatalogSql.literal(granuleId);
        keepCompared(named + " OR begin_time IN (SELECT begin_time FROM granules WHERE " + named + ")");
        List<RetentionForecast> found = new ArrayList<>();
        forecast(named, at, found::add);
        return found.stream().findFirst();
    }

    /** Of every live granule that may be due, in the order of their begin and end. Returns the count of the others. */
    TooYoung all(Instant at, Consumer<RetentionForecast> forecasts) throws SQLException {
        keepCompared("true");
        // Dates from a wrong clock may be corrected to earlier ones, which SQL does not know.
        forecast(PauseReader.timing(sql).steps().isEmpty() ? mayBeDue(at) : "true", at, forecasts);
        return sql.one(TooYoung.class, """
                SELECT count(*) AS granules, count(*) FILTER (undated) AS undated
                FROM compared ANTI JOIN asked USING (granule_id) WHERE %s
                """.formatted(CatalogSql.condition(collection.id())));
    }

    /** An SQL condition on the table {@code compared}. It must miss no granule that is due, and may name too many. */
    private String mayBeDue(Instant at) {
        List<String> cases = new ArrayList<>(List.of("false"));
        for (Invalidation rule : collection.rolloff().rules()) {
            if (rule instanceof Invalidation.CrossCollection cross) {
                cases.add("begin_time IN (SELECT begin_time FROM compared WHERE "
                        + CatalogSql.condition(cross.invalidating()) + ")");
            } else {
                cases.add("earliest <= " + SqlText.literal(at.minus(RecordedRules.ageOf(rule))));
            }
        }
        for (TierSpec tier : workflow.tiers()) {
            Tiering policy = workflow.tiering(collection.id(), tier.name());
            if (policy.delete() || policy.transform() != null) {
                cases.add("granule_id IN (SELECT granule_id FROM copies WHERE tier = %s AND stored_at <= %s)"
                        .formatted(CatalogSql.literal(tier.name()), SqlText.literal(at.minus(policy.after()))));
            }
        }
        return String.join(" OR ", cases);
    }

    /** Fills the table {@code compared} with the live granules of this collection, and of those that invalidate it. */
    private void keepCompared(String condition) throws SQLException {
        sql.keep("compared", """
                SELECT collection, version, granule_id, revision, processed_at, least(produced_at, ingested_at) AS earliest,
                       if(%1$s, NULL, begin_time) AS begin_time, if(%1$s, NULL, end_time) AS end_time,
                       state IN ('stored', 'referenced') AND NOT withdrawn AS stored, %2$s AS undated
                FROM live_granules ANTI JOIN sites USING (site) WHERE (%3$s) AND (%4$s)
                """.formatted(
                        NO_SCENE,
                        undated(workflow),
                        Stream.concat(Stream.of(collection.id()), invalidating())
                                .map(CatalogSql::condition)
                                .collect(Collectors.joining(" OR ")),
                        condition));
    }

    /** The fold and the query for mates run side by side, so that no scene is held in memory, however many granules share it. */
    private void forecast(String condition, Instant at, Consumer<RetentionForecast> forecasts) throws SQLException {
        GranuleTracker tracker = PauseReader.tracker(workflow, sql);
        Instant now = Instant.now();
        sql.keep("asked", "FROM compared WHERE " + CatalogSql.condition(collection.id()) + " AND (" + condition + ")");
        Iterable<Mate> sceneMates = invalidating().findAny().isEmpty()
                ? List.of()
                : sql.stream(Mate.class, MATES.formatted(CatalogSql.condition(collection.id())));
        PeekingIterator<Mate> mates = Iterators.peekingIterator(sceneMates.iterator());
        SameTimeGranules scene = new SameTimeGranules(workflow);
        sql.fold("FROM asked", "begin_time, end_time, granule_id", OUT_OF_SPOOL, history -> {
            RetentionForecast forecast = tracker.forecast(history, now, at).orElse(null);
            if (forecast == null) {
                return;
            }
            RolloffEligibility granule = forecast.eligibility();
            if (granule.pairable() != null) {
                readScene(granule.dates(), mates, scene);
                granule = scene.due(granule.key()).map(granule::alsoDue).orElse(granule);
            }
            forecasts.accept(new RetentionForecast(granule, forecast.firstDeletion(), forecast.settled()));
        });
    }

    /** Puts the mates with this begin and end into {@code scene}, unless it has them already. */
    private static void readScene(GranuleFacts.Dates dates, PeekingIterator<Mate> mates, SameTimeGranules scene) {
        if (mates.hasNext() && requireNonNull(mates.peek()).compareScene(dates) <= 0) {
            scene.clear();
        }
        while (mates.hasNext() && requireNonNull(mates.peek()).compareScene(dates) <= 0) {
            Mate mate = requireNonNull(mates.next());
            if (mate.compareScene(dates) == 0) {
                scene.add(mate.key(), mate.stored(), mate.processedAt());
            }
        }
    }

    private Stream<CollectionId> invalidating() {
        return collection.rolloff().rules().stream()
                .flatMap(rule -> rule instanceof Invalidation.CrossCollection cross
                        ? Stream.of(cross.invalidating())
                        : Stream.empty());
    }
}
