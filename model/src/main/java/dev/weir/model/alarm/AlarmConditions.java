package dev.weir.model.alarm;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Comparators;
import dev.weir.model.freshness.CollectionLag;
import dev.weir.model.freshness.TimeAxis;
import dev.weir.model.ledger.LedgerEvent;
import dev.weir.model.time.RuleTiming;
import dev.weir.model.units.Durations;
import dev.weir.model.units.Sizes;
import dev.weir.model.workflow.AlarmSpec;
import dev.weir.model.workflow.CollectionId;
import dev.weir.model.workflow.CollectionSpec;
import dev.weir.model.workflow.Workflow;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Keeps the latest {@link HealthReport}s, and tells {@code AlarmMonitor} which alarm conditions hold. */
public final class AlarmConditions {
    /** A start takes a moment to read what has waited, and to find again a fault that is still there. */
    private static final Duration SETTLING = Duration.ofMinutes(1);
    /** The spool's alarm clears at this part of its limit, so that a level near the limit is one alarm. */
    private static final double SPOOL_CLEARS_AT = 0.875;

    private static final Duration LOSS_STANDS = Duration.ofDays(1);

    private final Workflow workflow;
    private final Instant started;
    private final Map<CollectionId, CollectionLag> lags = new HashMap<>();
    private final Map<CollectionId, HealthReport.Source> sources = new HashMap<>();
    private final Map<String, HealthReport.Link> links = new HashMap<>();
    private final Map<CollectionId, LedgerEvent> losses = new HashMap<>();
    private final Map<AlarmKey, CameraTimeStep> cameraSteps = new HashMap<>();
    private final Map<AlarmKey, FilterHealth> filters = new HashMap<>();
    private @Nullable Long spoolRoom;
    private long spoolHoldsAtMost = Long.MAX_VALUE;
    private boolean fetchesPaused;

    public AlarmConditions(Workflow workflow, Instant started) {
        this.workflow = workflow;
        this.started = started;
    }

    /** {@code axis} is null for a collection that has had no granule since {@code watchedSince}. */
    public static ConditionResult staleness(
            CollectionId collection, @Nullable TimeAxis axis, Instant watchedSince, Duration limit, Instant now) {
        AlarmKey key = new AlarmKey(AlarmKind.STALE, collection, null);
        Duration lag = Duration.between(axis == null ? watchedSince : axis.end(), now);
        String state = axis == null
                ? collection + " has had no granule in " + Durations.format(lag)
                : "the newest scan of " + collection + " is " + Durations.format(lag) + " old";
        if (lag.compareTo(limit) <= 0) {
            return axis == null ? ConditionResult.unknown(key) : ConditionResult.good(key, state, Duration.ZERO);
        }
        return ConditionResult.bad(key, state + ", past the limit of " + Durations.format(limit), settling(limit));
    }

    public static ConditionResult pause(RuleTiming timing) {
        AlarmKey key = new AlarmKey(AlarmKind.DELETIONS_PAUSED, null, null);
        return timing.paused()
                ? ConditionResult.bad(key, RuleTiming.describe(timing.standing().get(0)), Duration.ZERO)
                : ConditionResult.good(key, "rules delete and transform again", Duration.ZERO);
    }

    public void read(HealthReport report) {
        if (report.lag() != null) {
            lags.put(report.lag().collection(), report.lag());
        } else if (report.source() != null) {
            sources.put(report.source().collection(), report.source());
        } else if (report.link() != null) {
            links.put(report.link().name(), report.link());
        } else if (report.fetchesPaused() != null) {
            fetchesPaused = report.fetchesPaused();
        } else if (report.cameraStep() != null) {
            cameraSteps.put(report.cameraStep().key(), report.cameraStep());
        } else if (report.filter() != null) {
            filters.put(report.filter().key(), report.filter());
        } else if (report.event() != null) {
            losses.put(requireNonNull(report.event().granule()).collectionId(), report.event());
        }
    }

    /**
     * Takes the latest look at the spool.
     *
     * @param roomBytes how many more its disk takes
     * @param holdsAtMost bounds what the links wait for, of which some may lie in input folders instead
     */
    public void measuredSpool(long roomBytes, long holdsAtMost) {
        spoolRoom = roomBytes;
        spoolHoldsAtMost = holdsAtMost;
    }

    public Optional<CollectionLag> lagOf(CollectionId collection) {
        return Optional.ofNullable(lags.get(collection));
    }

    /** Counted from the job's start while there has been none. */
    public Duration sinceLastPoll(CollectionId collection, Instant now) {
        return Duration.between(polledAt(collection).orElse(started), now);
    }

    /** What waits in the spool, as a share of what it can hold; empty until that is known. */
    public OptionalDouble spoolPercent() {
        if (spoolRoom == null || links.size() < workflow.links().size()) {
            return OptionalDouble.empty();
        }
        double used = spooledBytes();
        double most = Math.min(
                requireNonNullElse(workflow.spool().capacityBytes(), Long.MAX_VALUE), used + Math.max(0, spoolRoom));
        return OptionalDouble.of(most <= used ? 100 : 100 * used / most);
    }

    /** {@code watchedSince} gives, for a collection with no granule, when the job first looked for one. */
    public List<ConditionResult> findings(Function<CollectionId, Instant> watchedSince, Instant now) {
        List<ConditionResult> findings = new ArrayList<>();
        for (CollectionSpec collection : workflow.collections()) {
            CollectionId id = collection.id();
            AlarmSpec.Limits limits = workflow.alarms().of(id);
            CollectionLag lag = lags.get(id);
            if (limits.staleAfter() != null) {
                findings.add(staleness(
                        id, lag == null ? null : lag.axis(), watchedSince.apply(id), limits.staleAfter(), now));
            }
            if (limits.pollerDeadAfter() != null) {
                findings.add(poller(id, limits.pollerDeadAfter(), now));
            }
            findings.add(loss(id, now));
            for (String filter : collection.allFilters().ids()) {
                FilterHealth unheardOf = new FilterHealth(id, filter, List.of());
                findings.add(
                        filters.containsKey(unheardOf.key())
                                ? filters.get(unheardOf.key()).finding()
                                : ConditionResult.unknown(unheardOf.key()));
            }
            Duration silentAfter = limits.silentAfter();
            if (silentAfter != null && lag != null) {
                lag.cameras().entrySet().stream()
                        .filter(camera -> !limits.isRetired(camera.getKey()))
                        .forEach(camera ->
                                findings.add(camera(id, camera.getKey(), camera.getValue(), silentAfter, now)));
            }
        }
        Duration stuckAfter = workflow.alarms().linkStuckAfter();
        if (stuckAfter != null) {
            workflow.links().forEach(link -> findings.add(link(link.name(), stuckAfter)));
        }
        cameraSteps.values().forEach(step -> findings.add(step.finding(now)));
        findings.add(spool());
        return findings;
    }

    private ConditionResult poller(CollectionId collection, Duration limit, Instant now) {
        AlarmKey key = new AlarmKey(AlarmKind.POLLER_DEAD, collection, null);
        Duration silence = sinceLastPoll(collection, now);
        if (silence.compareTo(limit) <= 0) {
            return polledAt(collection).isEmpty()
                    ? ConditionResult.unknown(key)
                    : ConditionResult.good(key, "the source of " + collection + " answers", Duration.ZERO);
        }
        HealthReport.Source source = sources.get(collection);
        return ConditionResult.bad(
                key,
                "the source of " + collection + " has not answered since " + timeOf(now.minus(silence))
                        + (source == null || source.trouble().isEmpty() ? "" : ": " + source.trouble()),
                settling(limit));
    }

    /** While Weir is not reading, the silence may be its own. */
    private ConditionResult camera(CollectionId collection, String camera, TimeAxis axis, Duration limit, Instant now) {
        AlarmKey key = new AlarmKey(AlarmKind.CAMERA_SILENT, collection, camera);
        String name = "camera " + camera + " of " + collection;
        Duration silence = Duration.between(axis.lastReceived(), now);
        if (silence.compareTo(limit) <= 0) {
            return ConditionResult.good(key, name + " sends frames", Duration.ZERO);
        }
        HealthReport.Source source = sources.get(collection);
        boolean reading = source != null
                && source.polledAt() != null
                && !source.paused()
                && sinceLastPoll(collection, now).compareTo(SETTLING) <= 0;
        return reading
                ? ConditionResult.bad(
                        key, name + " has sent no frame since " + timeOf(axis.lastReceived()), settling(limit))
                : ConditionResult.unknown(key);
    }

    /** A start from a checkpoint is not told of earlier losses, so it leaves their alarm standing for a day. */
    private ConditionResult loss(CollectionId collection, Instant now) {
        AlarmKey key = new AlarmKey(AlarmKind.INPUT_LOST, collection, null);
        LedgerEvent last = losses.get(collection);
        if ((last == null ? started : last.eventTime()).plus(LOSS_STANDS).isBefore(now)) {
            return ConditionResult.good(key, collection + " has lost no granule for a day", Duration.ZERO);
        }
        return last == null
                ? ConditionResult.unknown(key)
                : ConditionResult.bad(
                        key,
                        "granules of " + collection + " are lost before their first tier, such as "
                                + requireNonNull(last.granule()).granuleId() + ": " + last.reason(),
                        Duration.ZERO);
    }

    private ConditionResult link(String name, Duration limit) {
        AlarmKey key = new AlarmKey(AlarmKind.LINK_STUCK, null, name);
        HealthReport.Link link = links.get(name);
        if (link == null) {
            return ConditionResult.unknown(key);
        }
        return link.blockage().isEmpty()
                ? ConditionResult.good(key, "nothing holds up the link " + name, settling(limit))
                : ConditionResult.bad(key, "the link " + name + " is stuck: " + link.blockage(), limit);
    }

    private ConditionResult spool() {
        AlarmKey key = new AlarmKey(AlarmKind.SPOOL_FILLING, null, null);
        OptionalDouble percent = spoolPercent();
        if (percent.isEmpty()) {
            return ConditionResult.unknown(key);
        }
        int limit = workflow.alarms().spoolPercent();
        String holds = Sizes.format(spooledBytes()) + " wait for their tiers";
        String level = "the spool is " + Math.round(percent.getAsDouble()) + "% full: " + holds;
        if (percent.getAsDouble() >= limit) {
            return ConditionResult.bad(key, level, Duration.ZERO);
        }
        if (fetchesPaused || sources.values().stream().anyMatch(HealthReport.Source::paused)) {
            return ConditionResult.bad(key, "the spool has no room, so reading is paused: " + holds, SETTLING);
        }
        return percent.getAsDouble() < limit * SPOOL_CLEARS_AT
                ? ConditionResult.good(key, level, SETTLING)
                : ConditionResult.unknown(key);
    }

    private long spooledBytes() {
        return Math.min(
                spoolHoldsAtMost,
                links.values().stream()
                        .mapToLong(HealthReport.Link::spooledBytes)
                        .sum());
    }

    private Optional<Instant> polledAt(CollectionId collection) {
        return Optional.ofNullable(sources.get(collection)).map(HealthReport.Source::polledAt);
    }

    private static Duration settling(Duration limit) {
        return Comparators.min(SETTLING, limit);
    }

    /** A message stands for as long as its alarm does, so it names a time and not an age. */
    private static String timeOf(Instant time) {
        return time.truncatedTo(ChronoUnit.SECONDS).toString();
    }
}
