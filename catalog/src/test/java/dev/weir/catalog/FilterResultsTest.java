package dev.weir.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.weir.catalog.file.DataFiles;
import dev.weir.catalog.mirror.IcebergMirror;
import dev.weir.catalog.sql.ReprocessQuery;
import dev.weir.catalog.table.FilterRegistry;
import dev.weir.catalog.table.GranuleRows;
import dev.weir.catalog.table.WeirTable;
import dev.weir.filter.ColumnType;
import dev.weir.filter.Declaration;
import dev.weir.model.catalog.CatalogRow;
import dev.weir.model.catalog.Mirror;
import dev.weir.model.catalog.PurgeRules;
import dev.weir.model.granule.DetectionSummary;
import dev.weir.model.granule.FilterResult;
import dev.weir.model.granule.Granule;
import dev.weir.model.granule.Reprocessing;
import dev.weir.model.granule.RoutedGranule;
import dev.weir.model.ledger.Copy;
import dev.weir.model.ledger.EventType;
import dev.weir.model.ledger.LedgerEvent;
import dev.weir.model.ledger.ReprocessTerms;
import dev.weir.model.ledger.ResultEvent;
import dev.weir.model.reprocess.ReprocessTask;
import dev.weir.model.store.TransferPacer;
import dev.weir.testing.Samples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Filters' results on their way through the queue of reprocessings, the mirror and the purge. */
class FilterResultsTest extends CatalogFixture {
    private static final String OPERATION = "again";

    @BeforeEach
    void startToday() {
        clock.advance(Duration.between(Samples.NOON, Instant.now()));
    }

    @Test
    void aBatchEndsEarlyWhereResultsAreLarge() throws IOException {
        for (String id : List.of("a", "b", "c", "d")) {
            writer.commit(List.of(
                    CatalogRow.of(withResult(id, "x".repeat(id.equals("b") ? 1 : 9_000_000)), List.of()), request(id)));
        }

        try (ReprocessQuery queue = new ReprocessQuery(settings)) {
            List<ReprocessTask> first = queue.next(OPERATION, "", 500);
            List<ReprocessTask> second =
                    queue.next(OPERATION, Iterables.getLast(first).place(), 500);

            assertThat(List.of(first, second))
                    .map(batch -> Lists.transform(
                            batch, task -> task.current().granule().key().granuleId()))
                    .containsExactly(List.of("a", "b", "c"), List.of("d"));
        }
    }

    @Test
    void theCentreGetsEachResultAndItsTypes() throws IOException {
        FilterRegistry types = FilterRegistry.EMPTY.with("own", Declaration.EMPTY.withColumn("word", ColumnType.TEXT));
        types.addTo(catalog.load(WeirTable.GRANULES));
        writer.commit(List.of(CatalogRow.of(withResult("a", "first"), List.of()), request("a"), answer("a", "second")));
        Path centre = Files.createDirectories(dir.resolve("centre"));

        try (Mirror mirror = new IcebergMirror("north", settings, settingsIn(centre), clock)) {
            mirror.exchange(TransferPacer.UNLIMITED);
        }

        open(centre);
        assertThat(column(WeirTable.GRANULES, "filter_results"))
                .singleElement()
                .asString()
                .contains("first");
        assertThat(column(WeirTable.LEDGER, "reprocessing").toString()).containsOnlyOnce("second");
        assertThat(FilterRegistry.in(catalog.load(WeirTable.GRANULES).properties()))
                .isEqualTo(types);
    }

    @Test
    void aPurgeLeavesNoResultNorTheDetectionsThatACrashHasOrphaned() throws IOException {
        Granule granule = withResult("a", "").granule();
        writer.commit(List.of(CatalogRow.of(withResult("a", "first"), List.of()), request("a")));
        clock.advance(Duration.ofDays(2));
        Table detections = catalog.load(WeirTable.DETECTIONS);
        Record orphan = GranuleRows.write(
                detections.schema(),
                withDetection("a").detections().get(0),
                Reprocessing.newId(),
                "local",
                clock.instant());
        DataFiles.append(
                detections,
                List.of(DataFiles.write(
                        detections, DataFiles.partitionOf(detections, clock.instant()), List.of(orphan))));
        clock.advance(Duration.ofDays(2));
        List<CatalogRow> rows = Lists.newArrayList(answer("a", "second"));
        for (EventType step : List.of(EventType.STORED, EventType.SPOOL_FREED, EventType.COPY_DELETED)) {
            granule.blobs()
                    .forEach(blob -> rows.add(CatalogRow.of(Samples.event(
                            step, granule.key(), new Copy(blob.name(), "hot", "o", blob.name()), Samples.NOON))));
        }
        rows.add(CatalogRow.of(
                LedgerEvent.ofGranule(EventType.ROLLED_OFF, "op", granule.key(), "weir", Samples.NOON, null)));
        writer.commit(rows);

        clock.advance(Duration.ofDays(31));
        writer.purge(new PurgeRules(Duration.ofDays(30), false, () -> tombstone -> false), clock.instant());

        assertThat(column(WeirTable.GRANULES, "granule_id")).isEmpty();
        assertThat(column(WeirTable.DETECTIONS, "granule_id")).isEmpty();
        assertThat(column(WeirTable.LEDGER, "event")).containsExactly("purged");
    }

    private static RoutedGranule withResult(String id, String word) {
        RoutedGranule plain = Samples.granule(id, Samples.NOON, 1, "hot");
        return new RoutedGranule(
                plain.granule(),
                plain.routing(),
                List.of(new FilterResult("own", "print", FilterResult.Status.OK, "{\"word\":\"" + word + "\"}", "[]")));
    }

    private static CatalogRow request(String id) {
        return CatalogRow.of(new ReprocessTerms(List.of("own"), false)
                .request(OPERATION, withResult(id, "").granule().key(), "ann", Samples.NOON));
    }

    private static CatalogRow answer(String id, String word) {
        RoutedGranule row = withResult(id, word);
        Reprocessing made = new Reprocessing(
                Reprocessing.newId(), row.results(), List.of(), DetectionSummary.NONE, row.routing(), null);
        return CatalogRow.of(
                ResultEvent.of(OPERATION, row.granule(), made, Samples.NOON.plusSeconds(1), null),
                List.of(),
                List.of());
    }
}
