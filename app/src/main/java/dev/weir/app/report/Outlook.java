package dev.weir.app.report;

import dev.weir.app.operation.OperationReport;
import dev.weir.app.operation.Operations;
import dev.weir.app.output.Text;
import dev.weir.app.rolloff.Judge;
import dev.weir.app.rolloff.Verdict;
import dev.weir.app.sql.CatalogSql;
import dev.weir.model.rolloff.Due;
import dev.weir.model.units.Durations;
import dev.weir.model.workflow.CollectionId;
import dev.weir.model.workflow.CollectionSpec;
import dev.weir.model.workflow.Invalidation;
import dev.weir.model.workflow.RolloffSpec;
import dev.weir.model.workflow.Schedule;
import dev.weir.model.workflow.Workflow;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Says what roll-off will do with a live granule, and when. */
final class Outlook {
    private final Workflow workflow;
    private final CatalogSql sql;
    private final boolean jobStopped;
    private final Instant now;

    Outlook(Workflow workflow, CatalogSql sql, boolean jobStopped, Instant now) {
        this.workflow = workflow;
        this.sql = sql;
        this.jobStopped = jobStopped;
        this.now = now;
    }

    /** Sentences; none if its collection has no rule. */
    List<String> of(CollectionId id, String granuleId) throws SQLException {
        CollectionSpec collection = workflow.collection(id).orElse(null);
        if (collection == null || collection.rolloff().rules().isEmpty()) {
            return List.of();
        }
        RolloffSpec spec = collection.rolloff();
        Verdict verdict = new Judge(workflow, sql).one(collection, granuleId, now);
        Verdict.Facts granule = verdict.granule();
        Due due = verdict.due();
        List<String> sentences = new ArrayList<>(
                due == null
                        ? untilDue(spec, granule)
                        : List.of("It is due since " + Text.time(due.since()) + ", by " + due.reason() + "."));
        if (granule.held()) {
            sentences.add("It is held, so it stays until weir unhold.");
        } else if (due == null) {
            sentences.addAll(standstill(spec).stream().toList());
        } else if (granule.inSpool()) {
            sentences.add("No rule takes it before all its blobs have left the spool.");
        } else {
            sentences.add(execution(spec, granule.execution(), due));
            if (jobStopped) {
                sentences.add("Nothing is deleted until weir runs again.");
            }
        }
        return sentences;
    }

    private static List<String> untilDue(RolloffSpec spec, Verdict.Facts granule) {
        List<String> sentences = new ArrayList<>();
        spec.ageLimits(granule.producedAt(), granule.ingestedAt()).stream()
                .min(Comparator.comparing(Due::since))
                .ifPresent(due ->
                        sentences.add("It comes due at " + Text.time(due.since()) + ", by " + due.reason() + "."));
        for (Invalidation rule : spec.rules()) {
            if (rule instanceof Invalidation.ScienceDate && granule.producedAt() == null) {
                sentences.add("It has no production time to go by, so science_date never takes it.");
            } else if (rule instanceof Invalidation.CrossCollection cross) {
                sentences.add(
                        granule.scene() == null
                                ? "It has no begin and end to go by, so cross_collection never takes it."
                                : "By cross_collection it comes due once " + cross.invalidating()
                                        + " has stored a granule with the same begin and end"
                                        + (cross.matchOn() == null ? "." : ", whose id pairs with its own."));
            }
        }
        return sentences.stream().distinct().toList();
    }

    private String execution(RolloffSpec spec, @Nullable String identifiedBy, Due due) throws SQLException {
        OperationReport report = identifiedBy == null ? null : new Operations(workflow, sql).report(identifiedBy);
        if (report != null && report.next() != null) {
            return "Execution " + identifiedBy + " has identified it: " + report.next();
        }
        String wait = due.doubtful()
                ? "for approval, since fewer granules of the invalidating collection have its times"
                : Durations.format(spec.operatorWait()) + " for an operator";
        return standstill(spec)
                .orElse("The next execution" + start(spec.schedule()) + " identifies it, and waits " + wait + ".");
    }

    private String start(Schedule schedule) {
        if (schedule instanceof Schedule.Cron cron) {
            return cron.next(now).map(time -> ", at " + Text.time(time) + ",").orElse("");
        }
        return schedule instanceof Schedule.Rate rate ? ", within " + Durations.format(rate.every()) + "," : "";
    }

    /** Why no execution begins by itself, if none does. */
    private static Optional<String> standstill(RolloffSpec spec) {
        if (!spec.enabled()) {
            return Optional.of("rolloff.state is DISABLED, so only weir rolloff run deletes it.");
        }
        return spec.schedule() instanceof Schedule.OneTime
                ? Optional.of("rolloff.schedule is onetime, so only weir rolloff run deletes it.")
                : Optional.empty();
    }
}
