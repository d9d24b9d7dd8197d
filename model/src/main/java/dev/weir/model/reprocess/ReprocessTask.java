package dev.weir.model.reprocess;

import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import dev.weir.model.granule.FilterResult;
import dev.weir.model.granule.Reprocessing;
import dev.weir.model.granule.RoutedGranule;
import dev.weir.model.ledger.LedgerEvent;
import dev.weir.model.ledger.ReprocessTerms;
import dev.weir.model.ledger.ResultEvent;
import dev.weir.model.lifecycle.GranuleFacts;
import dev.weir.model.lifecycle.GranuleHistory;
import dev.weir.model.lifecycle.GranuleState;
import dev.weir.model.vision.Detection;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One granule's part in a reprocessing, with all that the catalog says of it.
 *
 * @param current the granule as it stands, with all its blobs and the newest result of each filter
 * @param state null if it has rolled off, or a newer revision has replaced it
 * @param detectionsId of the reprocessing whose detections count, if one's do
 * @param madeAt when its newest results were made
 */
public record ReprocessTask(
        String place,
        ReprocessTerms terms,
        RoutedGranule current,
        @Nullable GranuleState state,
        List<Detection> detections,
        @Nullable String detectionsId,
        Instant madeAt) {
    /** Folds the granule's own row and the ledger's rows about any of its revisions. */
    public static ReprocessTask of(
            String place,
            ReprocessTerms terms,
            RoutedGranule row,
            List<LedgerEvent> events,
            List<Detection> detections) {
        GranuleHistory history = GranuleHistory.EMPTY.with(GranuleFacts.of(row));
        for (LedgerEvent event : events) {
            history = history.with(event);
        }
        ReprocessTask task = new ReprocessTask(
                place,
                terms,
                row,
                history.live().orElse(null),
                detections,
                null,
                row.granule().timeline().processedAt());
        for (ResultEvent later : Streams.stream(Iterables.filter(events, ResultEvent.class))
                .filter(event -> event.granule().equals(row.granule().key()))
                .distinct()
                .sorted(Comparator.comparing(ResultEvent::eventTime)
                        .thenComparing(event -> event.made().id()))
                .toList()) {
            task = task.after(later);
        }
        return task;
    }

    private ReprocessTask after(ResultEvent event) {
        Reprocessing made = event.made();
        RoutedGranule amended = new RoutedGranule(
                current.granule().with(made.summary(), made.blobs()),
                made.routing(),
                FilterResult.newest(current.results(), made.results()));
        return new ReprocessTask(place, terms, amended, state, detections, made.detectionsId(), event.eventTime());
    }
}
