package dev.weir.model.catalog;

import dev.weir.model.granule.FilterResult;
import dev.weir.model.granule.RoutedGranule;
import dev.weir.model.ledger.LedgerEvent;
import dev.weir.model.ledger.ResultEvent;
import dev.weir.model.reject.Reject;
import dev.weir.model.vision.Detection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One thing for the job to commit: a granule or a reprocessing with its detections, another ledger event or a reject. */
public record CatalogRow(
        @Nullable RoutedGranule granule,
        List<Detection> detections,
        @Nullable LedgerEvent event,
        List<Reject> rejects) {
    /** The rejects are those of its filters, and are committed with it. */
    public static CatalogRow of(RoutedGranule granule, List<Detection> detections, List<Reject> rejects) {
        return new CatalogRow(granule, detections, null, rejects);
    }

    public static CatalogRow of(RoutedGranule granule, List<Detection> detections) {
        return of(granule, detections, List.of());
    }

    public static CatalogRow of(ResultEvent event, List<Detection> detections, List<Reject> rejects) {
        return new CatalogRow(null, detections, event, rejects);
    }

    public static CatalogRow of(LedgerEvent event) {
        return new CatalogRow(null, List.of(), event, List.of());
    }

    public static CatalogRow of(Reject reject) {
        return new CatalogRow(null, List.of(), null, List.of(reject));
    }

    /** The length of the JSON of its filters' results. */
    public int resultChars() {
        List<FilterResult> results = granule != null
                ? granule.results()
                : event instanceof ResultEvent later ? later.made().results() : List.of();
        return results.stream()
                .mapToInt(result -> result.columns().length() + result.rows().length())
                .sum();
    }
}
