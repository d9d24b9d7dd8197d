package dev.weir.catalog.commit;

import static dev.weir.testing.Samples.NOON;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.catalog.CatalogFixture;
import dev.weir.catalog.file.DataFiles;
import dev.weir.catalog.file.DurableFileIO;
import dev.weir.catalog.table.WeirTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.Test;

class MaintenanceTest extends CatalogFixture {
    @Test
    void compactionKeepsEveryRowAndBoundsTheFiles() throws IOException {
        List<String> ids = IntStream.range(0, 22).mapToObj(i -> "g" + i).toList();
        for (String id : ids) {
            commit(id);
            Compaction.run(catalog.load(WeirTable.GRANULES), clock.instant());
        }
        assertThat(files(WeirTable.GRANULES))
                .extracting(DataFile::recordCount)
                .containsExactlyInAnyOrder(10L, 10L, 1L, 1L);

        clock.advance(Duration.ofDays(1));
        compactAndExpireAll();
        // Iceberg deletes replaced files once the snapshot that replaced them expires too.
        commit("next day");
        compactAndExpireAll();
        assertThat(files(WeirTable.GRANULES)).extracting(DataFile::recordCount).containsExactlyInAnyOrder(22L, 1L);
        assertThat(column(WeirTable.GRANULES, "granule_id")).hasSize(23).containsAll(ids);
        Table table = catalog.load(WeirTable.GRANULES);
        assertThat(table.snapshots()).hasSize(1);
        assertThat(table.currentSnapshot().summary()).containsEntry("total-delete-files", "0");
        try (Stream<Path> paths = Files.walk(DurableFileIO.pathOf(table.location()))) {
            List<String> names =
                    paths.map(path -> path.getFileName().toString()).toList();
            assertThat(names).filteredOn(name -> name.endsWith(".parquet")).hasSize(2);
            assertThat(names).filteredOn(name -> name.startsWith("snap-")).hasSize(1);
            assertThat(names)
                    .filteredOn(name -> name.endsWith(".metadata.json"))
                    .hasSizeLessThanOrEqualTo(21);
        }
    }

    @Test
    void expiryKeepsTheChainFromTheReadPositionOn() throws IOException {
        Table table = catalog.load(WeirTable.GRANULES);
        table.updateProperties().set("history.expire.max-snapshot-age-ms", "0").commit();
        commit("a", "b");
        byte[] position = poll(feed("p", null)).position;
        commit("c");
        table.refresh();
        Instant readThrough = Instant.ofEpochMilli(table.currentSnapshot().timestampMillis());
        commit("d");

        writer.maintain(readThrough);
        assertThat(catalog.load(WeirTable.GRANULES).snapshots())
                .extracting(Snapshot::sequenceNumber)
                .containsExactly(3L, 4L, 5L);
        assertThat(granuleIds(poll(feed("p", position)))).containsExactly("c", "d");
    }

    @Test
    void expirySparesWhatQueriesMayStillRead() throws IOException {
        commit("a", "b", "c");
        writer.maintain(Instant.now());
        assertThat(catalog.load(WeirTable.GRANULES).snapshots()).hasSize(4);
    }

    @Test
    void refusesToCompactOverAnotherProgramsDeleteFiles() throws IOException {
        commit("a");
        Table table = catalog.load(WeirTable.GRANULES);
        table.newRowDelta()
                .addDeletes(FileMetadata.deleteFileBuilder(table.spec())
                        .ofPositionDeletes()
                        .withPath(table.location() + "/deletes.parquet")
                        .withPartition(DataFiles.partitionOf(table, NOON))
                        .withFileSizeInBytes(1)
                        .withRecordCount(1)
                        .build())
                .commit();
        assertThatThrownBy(() -> writer.maintain(NOON)).hasMessageContaining("Another program has added delete files");
    }
}
