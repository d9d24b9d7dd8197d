package dev.weir.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.catalog.file.DataFiles;
import dev.weir.catalog.mirror.IcebergMirror;
import dev.weir.catalog.mirror.SiteEnrolment;
import dev.weir.catalog.sql.QueryDatabase;
import dev.weir.catalog.sql.SqlText;
import dev.weir.catalog.sql.ViewPublisher;
import dev.weir.catalog.table.GranuleRows;
import dev.weir.catalog.table.WeirTable;
import dev.weir.model.catalog.CatalogRow;
import dev.weir.model.catalog.Mirror;
import dev.weir.model.granule.Footage;
import dev.weir.model.granule.Granule;
import dev.weir.model.granule.GranuleFlag;
import dev.weir.model.granule.RoutedGranule;
import dev.weir.model.store.TransferPacer;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The fixture's catalog starts in format 1, with the granule {@code old}. */
class TableFormatTest extends CatalogFixture {
    private static final TableIdentifier LIVE_GRANULES = TableIdentifier.of(WeirTable.NAMESPACE, "live_granules");

    @BeforeEach
    void writeFormat1() throws IOException {
        ViewPublisher.publish(catalog);
        catalog.find(LIVE_GRANULES)
                .orElseThrow()
                .updateSchema()
                .deleteColumn("flags")
                .commit();
        downgrade(catalog);
        Table granules = catalog.load(WeirTable.GRANULES);
        Record full = GranuleRows.write(WeirTable.GRANULES.schema(), granule("old"), clock.instant());
        Record row = GenericRecord.create(granules.schema());
        granules.schema().columns().forEach(column -> row.setField(column.name(), full.getField(column.name())));
        granules.newAppend()
                .appendFile(DataFiles.write(granules, DataFiles.partitionOf(granules, clock.instant()), List.of(row)))
                .commit();
        // The first version's views had another fingerprint.
        catalog.find(LIVE_GRANULES).orElseThrow().newAppend().commit();
    }

    @Test
    void format1IsReadAndLeftAsItIs() throws Exception {
        assertThat(flagsIn(catalog)).containsExactly("old []");
        assertThat(granuleIds(poll(feed("p", null)))).containsExactly("old");
        assertThat(catalog.allTables()).allMatch(TableFormat::isOlder);
    }

    @Test
    void oldAndNewRowsAreReadPublishedAndCompactedTogether() throws Exception {
        migrateAndCommitFlagged();
        assertThat(flagsIn(catalog)).containsExactly("new [undecodable]", "old []");
        ViewPublisher.publish(catalog);
        assertThat(catalog.allTables()).noneMatch(TableFormat::isOlder);
        commit("later");
        assertThat(flagsIn(catalog)).containsExactly("later []", "new [undecodable]", "old []");

        clock.advance(Duration.ofDays(1));
        writer.maintain(clock.instant());
        assertThat(files(WeirTable.GRANULES)).hasSize(1);
        assertThat(poll(feed("p", null)).records)
                .extracting(row -> row.granule())
                .contains(granule("old"), flagged("new"));
    }

    @Test
    void aSiteWaitsForItsCentresJobAndThenMirrorsFlags() throws Exception {
        migrateAndCommitFlagged();
        CatalogSettings central = settingsIn(Files.createDirectories(dir.resolve("centre")));
        try (WeirCatalog centre = WeirCatalog.open(central);
                Mirror mirror = new IcebergMirror("north", settings, central, clock)) {
            centre.createTables();
            downgrade(centre);
            SiteEnrolment.reserve("centre", centre);
            assertThatThrownBy(() -> mirror.exchange(TransferPacer.UNLIMITED))
                    .hasMessageContaining("Upgrade the centre");
            assertThat(centre.allTables()).allMatch(TableFormat::isOlder);

            centre.createTables();
            mirror.exchange(TransferPacer.UNLIMITED);
            assertThat(flagsIn(centre)).containsExactly("new [undecodable]", "old []");
        }
    }

    private void migrateAndCommitFlagged() throws IOException {
        takeOver();
        writer.commit(List.of(CatalogRow.of(flagged("new"), List.of())));
    }

    private static void downgrade(WeirCatalog catalog) {
        catalog.load(WeirTable.GRANULES)
                .updateSchema()
                .deleteColumn("flags")
                .deleteColumn("input_files")
                .deleteColumn("blob_routes")
                .deleteColumn("filter_results")
                .commit();
        catalog.load(WeirTable.DETECTIONS)
                .updateSchema()
                .deleteColumn("filter_id")
                .deleteColumn("result_id")
                .commit();
        catalog.load(WeirTable.LEDGER)
                .updateSchema()
                .deleteColumn("reprocessing")
                .commit();
        catalog.allTables()
                .forEach(table ->
                        table.updateProperties().set(TableFormat.PROPERTY, "1").commit());
    }

    private static RoutedGranule flagged(String id) {
        Granule plain = granule(id).granule();
        Footage footage = new Footage("north", 0, 0, Map.of(), 0.0, false, 0, List.of(GranuleFlag.UNDECODABLE));
        return new RoutedGranule(
                new Granule(
                        plain.key(),
                        plain.site(),
                        plain.timeline(),
                        footage,
                        null,
                        plain.blobs(),
                        plain.inputs(),
                        plain.spoolKey()),
                granule(id).routing());
    }

    private static List<String> flagsIn(WeirCatalog catalog) throws IOException, SQLException {
        String query = "SELECT granule_id || ' ' || flags::VARCHAR FROM live_granules ORDER BY 1";
        try (QueryDatabase database = QueryDatabase.open(catalog, Map.of());
                Connection sql = database.connect()) {
            database.prepareFor(query);
            return SqlText.texts(sql, query);
        }
    }
}
