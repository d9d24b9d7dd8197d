package dev.weir.catalog.sql;

import static dev.weir.testing.Samples.NOON;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Lists;
import com.google.common.io.MoreFiles;
import dev.weir.catalog.CatalogFixture;
import dev.weir.catalog.file.DataFiles;
import dev.weir.catalog.table.FilterRegistry;
import dev.weir.catalog.table.WeirTable;
import dev.weir.model.catalog.CatalogRow;
import dev.weir.model.granule.Granule;
import dev.weir.model.granule.GranuleKey;
import dev.weir.model.granule.RoutedGranule;
import dev.weir.model.ledger.Copy;
import dev.weir.model.ledger.EventType;
import dev.weir.model.ledger.LedgerEvent;
import dev.weir.model.ledger.RequestTerms;
import dev.weir.model.reject.Reject;
import dev.weir.model.reject.RejectCode;
import dev.weir.testing.Samples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The published tables, and the answers that are built on them, say what the plain views say. */
@Execution(ExecutionMode.SAME_THREAD) // Passes take turns anyway, and the test of leases must not wait for one.
class ViewPublisherTest extends CatalogFixture {
    @Test
    void forAHistoryWheneverItIsPublished() throws Exception {
        checkHistory(1, 3);
    }

    @Tag("long")
    @ParameterizedTest(name = "seed {0}")
    @ValueSource(longs = {1, 2})
    void forLongerHistories(long seed) throws Exception {
        checkHistory(seed, 4);
    }

    private void checkHistory(long seed, int rounds) throws Exception {
        Random random = new Random(seed);
        Set<Integer> cataloged = new HashSet<>();
        for (int round = 0; round < rounds; round++) {
            List<CatalogRow> rows = new ArrayList<>();
            for (int i = 0; i < 150; i++) {
                int n = random.nextInt(60);
                Granule granule = granule("g" + n).granule();
                if (random.nextInt(8) == 0) {
                    rows.add(CatalogRow.of(anyReject("g" + n, random)));
                } else if (cataloged.add(n)) {
                    rows.add(CatalogRow.of(granule("g" + n), List.of()));
                } else {
                    rows.add(CatalogRow.of(Samples.anyEvent(granule.key(), granule.blobs(), random)));
                }
            }
            writer.commit(rows);
            assertAnswersArePlain();
            if (round != 1) {
                ViewPublisher.publish(catalog);
                assertAnswersArePlain();
            }
        }
        assertThat(new QuerySnapshots(catalog, Instant.now()).unpublished())
                .hasValueSatisfying(
                        unpublished -> assertThat(unpublished.isEmpty()).isTrue());
        for (PublishedView which : new ViewSet(FilterRegistry.EMPTY).published) {
            assertThat(published(which.name(), "collection")).isNotEmpty();
        }
    }

    @Test
    void rewritesOnlyTheFilesThatHoldAChange() throws Exception {
        writer.commit(IntStream.range(0, 300)
                .mapToObj(n -> CatalogRow.of(granule("old" + n), List.of()))
                .toList());
        ViewPublisher.publish(catalog);
        List<String> old = locations();
        commit("new");
        ViewPublisher.publish(catalog);
        List<String> both = locations();

        writer.commit(List.of(CatalogRow.of(event("new"))));
        ViewPublisher.publish(catalog);

        assertThat(locations()).hasSize(2).containsAll(old).isNotEqualTo(both);
        assertThat(published("live_granules", "tier")).hasSize(301).containsOnlyOnce("hot");
        List<Long> snapshots = new QuerySnapshots(catalog, Instant.now()).ids();
        ViewPublisher.publish(catalog);
        assertThat(new QuerySnapshots(catalog, Instant.now()).ids()).isEqualTo(snapshots);
    }

    @Test
    void smallFilesAreJoined() throws Exception {
        for (int n = 0; n < 12; n++) {
            commit("g" + n);
            ViewPublisher.publish(catalog);
        }

        assertThat(locations()).hasSizeLessThan(5);
        assertThat(published("live_granules", "granule_id")).hasSize(12).doesNotHaveDuplicates();
    }

    @Test
    void aLeaseThatEndsChangesItsRowWithNoCommit() throws Exception {
        RoutedGranule cold = Samples.granule("g", NOON, 2, "cold");
        GranuleKey key = cold.granule().key();
        Instant now = Instant.now();
        writer.commit(List.of(
                CatalogRow.of(cold, List.of()),
                CatalogRow.of(Samples.event(EventType.STORED, key, new Copy("frames.tar", "cold", "o0", "k0"), NOON)),
                CatalogRow.of(event("g")),
                CatalogRow.of(LedgerEvent.ofGranule(EventType.POPULATE_REQUESTED, "p", key, "ann", now, null)
                        .on(new RequestTerms("hot", 1, null)))));
        ViewPublisher.publish(catalog);
        writer.commit(List.of(CatalogRow.of(LedgerEvent.ofGranule(
                EventType.REQUEST_FULFILLED, "p", key, "weir", Instant.now().plusSeconds(3), null))));
        ViewPublisher.publish(catalog);
        assertThat(published("live_granules", "tier")).containsExactly("hot");

        await().atMost(Duration.ofMinutes(1)).untilAsserted(() -> {
            ViewPublisher.publish(catalog);
            assertThat(published("live_granules", "tier")).containsExactly("cold");
        });
    }

    @Test
    void aTableThatHasLostItsBasisIsMadeAgain() throws Exception {
        catalog.load(WeirTable.GRANULES)
                .updateProperties()
                .set(TableProperties.MAX_SNAPSHOT_AGE_MS, "0")
                .commit();
        commit("a");
        ViewPublisher.publish(catalog);
        commit("b", "c", "d");
        compactAndExpireAll();
        assertThat(new QuerySnapshots(catalog, Instant.now()).unpublished()).isPresent();
        catalog.load(WeirTable.GRANULES)
                .expireSnapshots()
                .expireOlderThan(Long.MAX_VALUE)
                .commit();
        assertThat(new QuerySnapshots(catalog, Instant.now()).unpublished()).isEmpty();
        assertAnswersArePlain();
        ViewPublisher.publish(catalog);

        table("live_granules")
                .newDelete()
                .deleteFromRowFilter(Expressions.alwaysTrue())
                .commit();
        assertAnswersArePlain();
        ViewPublisher.publish(catalog);

        assertThat(published("live_granules", "granule_id")).containsExactlyInAnyOrder("a", "b", "c", "d");
    }

    @Test
    void aUsersOwnTableOfThatNameIsLeftAlone() throws Exception {
        commit("a");
        ViewPublisher.publish(catalog);
        table("copies").updateProperties().remove("weir.format-version").commit();
        long snapshot = table("copies").currentSnapshot().snapshotId();
        writer.commit(List.of(CatalogRow.of(event("a"))));

        assertThatThrownBy(() -> ViewPublisher.publish(catalog)).hasMessageContaining("copies");

        assertThat(table("copies").currentSnapshot().snapshotId()).isEqualTo(snapshot);
        assertAnswersArePlain();
    }

    /** Of the place of a granule's frame, which that granule makes good if it is the later one. */
    private static Reject anyReject(String id, Random random) {
        return new Reject(
                Samples.GATE,
                "/cameras/north/" + id + ".jpg",
                "input" + random.nextInt(),
                1 + random.nextInt(3),
                "north",
                NOON.plusSeconds(random.nextInt(2)),
                random.nextBoolean() ? RejectCode.INPUT_VANISHED : RejectCode.EMPTY_FILE,
                "a cause",
                NOON.plusSeconds(random.nextInt(3) - 1));
    }

    private void assertAnswersArePlain() throws Exception {
        try (QueryDatabase database = QueryDatabase.open(catalog, Map.of());
                Connection quick = database.connect();
                Connection plain = database.connect()) {
            database.prepareFor("granules ledger rejects live_granules copies backlog open_rejects");
            GranuleScope.define(plain, database.views().reachedBy("live_granules copies backlog open_rejects"));
            for (PublishedView which : new ViewSet(FilterRegistry.EMPTY).published) {
                String rows = "SELECT row::VARCHAR FROM " + which.name() + " AS row ORDER BY 1";
                assertThat(SqlText.texts(quick, rows)).as(which.name()).isEqualTo(SqlText.texts(plain, rows));
            }
        }
    }

    @Test
    void aPassThatFailsLeavesNoFile() throws Exception {
        commit("a");
        ViewPublisher.publish(catalog);
        writer.commit(List.of(CatalogRow.of(event("a")), CatalogRow.of(granule("b"), List.of())));
        Path tables = dir.resolve("home/warehouse/weir");
        List<Path> before = MoreFiles.listFiles(tables.resolve("live_granules/data"));
        // Its first file is written after those of live_granules.
        Files.writeString(tables.resolve("copies/data"), "no folder");

        assertThatThrownBy(() -> ViewPublisher.publish(catalog)).hasStackTraceContaining("copies");

        assertThat(MoreFiles.listFiles(tables.resolve("live_granules/data")))
                .containsExactlyInAnyOrderElementsOf(before);
    }

    private Table table(String name) {
        return catalog.find(TableIdentifier.of(WeirTable.NAMESPACE, name)).orElseThrow();
    }

    private List<String> locations() throws IOException {
        Table table = table("live_granules");
        return Lists.transform(DataFiles.of(table, table.currentSnapshot()), DataFile::location);
    }

    /** As Iceberg's own reader finds it. */
    private List<Object> published(String name, String column) throws IOException {
        Table table = table(name);
        List<Object> values = new ArrayList<>();
        for (DataFile file : DataFiles.of(table, table.currentSnapshot())) {
            try (CloseableIterable<Record> rows = DataFiles.read(table, file)) {
                rows.forEach(row -> values.add(row.getField(column)));
            }
        }
        return values;
    }
}
