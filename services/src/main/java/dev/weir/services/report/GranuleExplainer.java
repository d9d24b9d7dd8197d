package dev.weir.services.report;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import dev.weir.model.lifecycle.GranuleTracker;
import dev.weir.model.lifecycle.TransferEffect;
import dev.weir.model.lifecycle.TransferOrder;
import dev.weir.model.units.Durations;
import dev.weir.model.workflow.CollectionId;
import dev.weir.model.workflow.Workflow;
import dev.weir.services.RequestFailure;
import dev.weir.services.output.TerminalText;
import dev.weir.services.queue.WaitReasons;
import dev.weir.services.select.CollectionName;
import dev.weir.services.sql.CatalogSql;
import dev.weir.services.sql.PauseReader;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Gathers an {@link Explanation} of one granule from the catalog, for {@code weir explain} and the console's granule page.
 *
 * @param findsPlaces whether to work out the queues for a blob that waits, which takes a look at the whole catalog
 */
public record GranuleExplainer(
        Workflow workflow, CatalogSql sql, boolean jobStopped, Instant now, boolean findsPlaces) {

    private record Keeper(String site, Instant lastHeard) {}

    /** {@code id} may be the start of an id, if only one has it. Without a {@code number}, the newest revision is meant. */
    public Explanation explain(String id, CollectionName collection, @Nullable Integer number) throws SQLException {
        GranuleCatalogEntry found = GranuleCatalogEntry.find(sql, id, collection);
        try (CatalogSql own = sql.narrowedTo(found.withSceneMates(workflow), true)) {
            return explain(found.in(own), own, number);
        }
    }

    /** {@code own} sees only this granule and those that bear on its roll-off. */
    private Explanation explain(GranuleCatalogEntry granule, CatalogSql own, @Nullable Integer number)
            throws SQLException {
        GranuleForecast forecast = new GranuleForecast(workflow, own, jobStopped, now);
        List<Explanation.Revision> revisions = granule.revisions();
        List<Explanation.PendingNotice> pending = granule.pendingNotices();
        String fetch = "The files of its pending notice are fetched" + when() + ", and it is cataloged or rejected.";
        if (revisions.isEmpty() && number == null) {
            return new Explanation(
                    granule.pendingSubject(),
                    revisions,
                    List.of(),
                    List.of(),
                    List.of(),
                    List.of(),
                    List.of(),
                    List.of(),
                    pending,
                    fetch,
                    null);
        }
        Explanation.Revision revision = Lists.reverse(revisions).stream()
                .filter(each -> number == null || each.revision() == number)
                .findFirst()
                .orElseThrow(() -> RequestFailure.failed(granule.granuleId() + " has no revision " + number
                        + ". It has: " + Lists.transform(revisions, Explanation.Revision::revision)));
        Explanation.Subject subject = granule.subject(revision);
        List<Explanation.BlobPlace> blobs = new ArrayList<>(granule.copies(revision.revision()));
        String ofRevision = granule.condition + " AND revision = " + revision.revision();
        List<Explanation.BlobPlace> unplaced = unplaced(granule, revision.revision(), own);
        List<WaitReasons.Waiting> queued = findsPlaces && !unplaced.isEmpty() ? queued(ofRevision) : List.of();
        List<String> next = new ArrayList<>();
        if (!pending.isEmpty()) {
            next.add(fetch);
        }
        Optional<Keeper> keeper = own
                .list(
                        Keeper.class,
                        "SELECT site, last_heard FROM sites SEMI JOIN (FROM granules WHERE " + granule.condition
                                + ") USING (site)")
                .stream()
                .findFirst();
        if (!queued.isEmpty() && keeper.isEmpty()) {
            WaitReasons.Waiting first = queued.get(0);
            next.add(
                    workflow.ships(first.copy().link())
                            ? first.copy().blob() + ": " + first.why() + "."
                            : transfer(first.copy()));
        }
        if (!findsPlaces && !unplaced.isEmpty() && keeper.isEmpty()) {
            next.add(unplaced.get(0).blob() + " waits to be copied to "
                    + unplaced.get(0).tier() + ".");
        }
        List<Explanation.Request> requests = granule.requests(revision.revision());
        next.addAll(forecast.ofRequests(requests, blobs, !granule.holds().isEmpty()));
        if (revision.state().equals("lost")) {
            next.add("No copy of a primary blob is left, so it cannot be populated or moved.");
        }
        switch (revision.state()) {
            case "rolled_off", "replaced" -> next.add(ofDoomed(revision, blobs.size()));
            case "superseded" -> next.add(ofSuperseded(revision, revisions));
            default ->
                next.addAll(
                        keeper.isPresent()
                                ? List.of("The site " + keeper.get().site()
                                        + " sends its blobs and keeps its timers. It was last heard from at "
                                        + TerminalText.time(keeper.get().lastHeard()) + ".")
                                : forecast.of(
                                        new CollectionId(subject.collection(), subject.version()),
                                        subject.granuleId()));
        }
        if (!findsPlaces) {
            blobs.addAll(unplaced);
        }
        for (WaitReasons.Waiting waiting : queued) {
            WaitReasons.Queued blob = waiting.copy();
            blobs.add(new Explanation.BlobPlace(
                    blob.blob(),
                    blob.kind(),
                    blob.sizeBytes(),
                    blob.tier(),
                    null,
                    (blob.source() == null ? "" : "to come from " + blob.source() + ": ") + waiting.why(),
                    null,
                    null));
        }
        return new Explanation(
                subject,
                revisions,
                granule.timeline(revision.revision()),
                granule.results(revision.revision()),
                blobs,
                granule.files(revision.revision()),
                granule.holds(),
                requests,
                pending,
                next.isEmpty() ? "nothing. It stays where it is; no rule moves or deletes it." : String.join(" ", next),
                keeper.map(Keeper::site).orElse(null));
    }

    /** The copies that are yet to be made. */
    private List<Explanation.BlobPlace> unplaced(GranuleCatalogEntry granule, int revision, CatalogSql own)
            throws SQLException {
        GranuleTracker planner = PauseReader.tracker(workflow, own);
        List<TransferOrder> orders = new ArrayList<>();
        own.fold(
                "SELECT DISTINCT collection, version, granule_id FROM granules WHERE " + granule.condition,
                history -> orders.addAll(planner.orders(history, now)));
        return orders.stream()
                .filter(order -> order.effect() == TransferEffect.STORE
                        && order.granule().revision() == revision)
                .sorted(Comparator.comparing(
                                (TransferOrder order) -> order.blob().kind())
                        .thenComparing(order -> order.blob().name())
                        .thenComparingInt(TransferOrder::priority))
                .map(order -> new Explanation.BlobPlace(
                        order.blob().name(),
                        Ascii.toLowerCase(order.blob().kind().name()),
                        order.sizeBytes(),
                        order.copy().tier(),
                        null,
                        "it is in a queue",
                        null,
                        null))
                .toList();
    }

    private List<WaitReasons.Waiting> queued(String revision) throws SQLException {
        try (WaitReasons waits = new WaitReasons(workflow, sql)) {
            return waits.matching(revision);
        }
    }

    private String transfer(WaitReasons.Queued blob) {
        String estimate = workflow.bytesPerSecond(blob.link())
                .map(rate -> ", after about " + Durations.format(Duration.ofSeconds(1 + blob.bytesThrough() / rate))
                        + " of a working link if nothing more urgent comes")
                .orElse("");
        return blob.blob() + " is copied to " + blob.tier() + when() + estimate
                + (blob.source() == null ? ". Then it leaves the spool." : ".");
    }

    private String when() {
        return jobStopped ? " once weir runs again" : " in its turn";
    }

    private String ofDoomed(Explanation.Revision revision, int copies) {
        String fate = revision.state().equals("replaced") ? "A newer revision has replaced it" : "It has rolled off";
        return fate
                + (copies == 0
                        ? ", and Weir keeps no copy of it."
                        : ", and each copy that is left is deleted" + when() + ".");
    }

    private static String ofSuperseded(Explanation.Revision old, List<Explanation.Revision> revisions) {
        return revisions.stream()
                .filter(newer -> newer.revision() > old.revision()
                        && newer.replacesFrom() != null
                        && newer.replacesFrom() <= old.revision())
                .findFirst()
                .map(newer -> "Its copies are deleted once those of revision " + newer.revision()
                        + " are stored and no hold stands.")
                .orElse("It stays beside the newer revisions until the granule rolls off.");
    }
}
