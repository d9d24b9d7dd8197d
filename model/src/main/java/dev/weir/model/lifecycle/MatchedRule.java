package dev.weir.model.lifecycle;

import dev.weir.model.granule.ArrivalTimes;
import dev.weir.model.ledger.RequestTerms;
import dev.weir.model.units.Durations;
import dev.weir.model.workflow.Invalidation;
import dev.weir.model.workflow.Reduction;
import dev.weir.model.workflow.RolloffSpec;
import dev.weir.model.workflow.Tiering;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A rule that a granule meets.
 *
 * @param index the rule's place among its collection's
 * @param rule its type
 * @param doubtful whether only an operator can tell that the match is right
 * @param reduction the tier and the rendition that take the granule's place; null if the granule is to be deleted
 * @param placedAt for a reduction, the date of the placement that it must follow
 */
public record MatchedRule(
        int index,
        String rule,
        String reason,
        Instant since,
        boolean doubtful,
        @Nullable RequestTerms reduction,
        @Nullable Instant placedAt) {
    /** The rule of what a tier's policy orders. */
    public static final String TIERING = "tiering";

    /** The rule of what a user orders. */
    public static final String USER = "user";

    /**
     * The first rule that matches is the reason, but one that needs no operator goes before one that does, and any
     * deletion goes before a reduction.
     */
    public static final Comparator<MatchedRule> FIRST = Comparator.comparing(
                    (MatchedRule due) -> due.reduction() != null)
            .thenComparing(MatchedRule::doubtful)
            .thenComparingInt(MatchedRule::index);

    /** Of a rule that deletes. */
    public MatchedRule(int index, String rule, String reason, Instant since, boolean doubtful) {
        this(index, rule, reason, since, doubtful, null, null);
    }

    /**
     * What a tier's policy makes of a granule that has this rendition in that tier. Empty if the granule moves on as it
     * is: only a filter reduces a satellite granule, and a granule that was moved back does not go through a transform twice.
     */
    static Optional<MatchedRule> byTransform(
            Tiering policy, boolean footage, String tier, String rendition, Instant since, Instant placedAt) {
        Reduction transform = policy.transform();
        if (transform == null
                || policy.to() == null
                || !(footage || !transform.filter().isEmpty())
                || Reduction.stepsOf(rendition).contains(transform)) {
            return Optional.empty();
        }
        String reason = TIERING + ": " + Durations.format(policy.after()) + " in " + tier + ", then reduced ("
                + transform + ") in " + policy.to();
        RequestTerms reduction = new RequestTerms(policy.to(), 0, transform.after(rendition));
        return Optional.of(new MatchedRule(0, TIERING, reason, since, false, reduction, placedAt));
    }

    /** The first rule of age that a granule with these times has met by {@code now}. */
    public static Optional<MatchedRule> dueByAge(
            RolloffSpec spec,
            @Nullable Instant producedAt,
            @Nullable Instant savedAt,
            Instant ingestedAt,
            Instant now) {
        return ageLimits(spec, producedAt, savedAt, ingestedAt).stream()
                .filter(due -> !due.since().isAfter(now))
                .findFirst();
    }

    /**
     * When each rule of age is met, in the rules' order. A rule whose date the granule lacks is never met. Footage that
     * was {@linkplain ArrivalTimes#wasDue due on arrival} ages from its arrival.
     */
    static List<MatchedRule> ageLimits(
            RolloffSpec spec, @Nullable Instant producedAt, @Nullable Instant savedAt, Instant ingestedAt) {
        List<MatchedRule> limits = new ArrayList<>();
        for (int index = 0; index < spec.rules().size(); index++) {
            Invalidation rule = spec.rules().get(index);
            if (rule instanceof Invalidation.ScienceDate science && producedAt != null) {
                Duration age = science.maximumAge();
                limits.add(
                        savedAt != null && new ArrivalTimes(producedAt, savedAt, ingestedAt).wasDue(age)
                                ? byAge(index, rule, ingestedAt, age, " since its arrival, when it was already due")
                                : byAge(index, rule, producedAt, age, " old or more"));
            } else if (rule instanceof Invalidation.IngestDate ingest) {
                limits.add(byAge(index, rule, ingestedAt, ingest.maximumAge(), " old or more"));
            }
        }
        return limits;
    }

    private static MatchedRule byAge(int index, Invalidation rule, Instant date, Duration age, String wording) {
        return new MatchedRule(
                index, rule.type(), rule.type() + ": " + Durations.format(age) + wording, date.plus(age), false);
    }
}
