package dev.weir.catalog.commit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.catalog.CatalogSettings;
import dev.weir.catalog.backup.RecoveryFixture;
import dev.weir.catalog.readback.ReadBackFeed;
import dev.weir.catalog.table.WeirTable;
import dev.weir.model.catalog.CatalogRow;
import dev.weir.model.store.StoreRegistry;
import dev.weir.model.workflow.S3Spec;
import dev.weir.testing.LocalServices;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableOperations;
import org.junit.jupiter.api.Test;

/** What Weir needs of every kind of catalog. */
abstract class CatalogContract extends RecoveryFixture {
    protected boolean renamesTables() {
        return true;
    }

    @Test
    void readsBackWhatWasCommittedBeforeAndAfterMaintenance() throws IOException {
        ReadBackFeed feed = feed("p", null);
        writer.commit(List.of(withDetection("a"), CatalogRow.of(event("a")), CatalogRow.of(reject("a"))));
        assertThat(granuleIds(poll(feed))).containsExactly("a");
        StoreRegistry memory = new CatalogStoreRegistry(settings);
        StoreRegistry.Known hot = new StoreRegistry.Known("id", "file:///hot/");
        memory.remember("hot", hot);
        writer.commit(List.of(withDetection("b"), CatalogRow.of(event("b"))));
        assertThat(granuleIds(poll(feed))).containsExactly("b");

        clock.advance(Duration.ofDays(1));
        compactAndExpireAll();

        assertThat(files(WeirTable.GRANULES)).hasSize(1);
        assertThat(catalog.load(WeirTable.GRANULES).snapshots()).hasSize(1);
        assertThat(granuleIds(poll(feed("p", null)))).containsExactlyInAnyOrder("a", "b");
        assertThat(column(WeirTable.DETECTIONS, "granule_id")).containsExactlyInAnyOrder("a", "b");
        assertThat(memory.recall("hot").orElseThrow().known()).isEqualTo(hot);
        BaseTable table = (BaseTable) catalog.load(WeirTable.GRANULES);
        try (InputStream in = table.io()
                .newInputFile(table.operations().current().metadataFileLocation())
                .newStream()) {
            assertThat(new String(in.readAllBytes(), UTF_8)).contains(token).doesNotContain(LocalServices.PASSWORD);
        }
    }

    @Test
    void takesABackupOfSqliteWithWhatTheTiersHaveGainedAndLosesNothingInARebuild() throws IOException {
        CatalogSettings target = settingsIn(Files.createDirectories(dir.resolve("new")));
        open(CatalogSettings.of(Map.of(), S3Spec.SDK_DEFAULTS, Files.createDirectories(dir.resolve("sqlite"))));
        catalog.createTables();
        takeOver();
        store("a");
        backUp();
        describe();
        store("b");
        describe();
        List<String> rows = allRows();

        open(target);
        recover("local", null);
        assertThat(allRows()).hasSize(8).isEqualTo(rows);

        backup.objects.clear();
        store("c");
        if (renamesTables()) {
            assertThat(recover("local", null).catalog().generation()).isEqualTo(3);
        } else {
            assertThatThrownBy(() -> recover("local", null)).hasMessageContaining("cannot rename tables");
            takeOver();
        }
        assertThat(granuleIds(poll(feed("p", null)))).containsExactlyInAnyOrder("a", "b", "c");
        backUp();
    }

    @Test
    void aCommitUnderWayLosesToATakeover() throws IOException {
        commit("a");
        DataFile again = files(WeirTable.GRANULES).get(0);
        Table overtaken = WriterFence.guard(beforeItsFirstCommit(WeirTable.GRANULES, this::takeOver), token);

        assertThatThrownBy(() -> overtaken.newAppend().appendFile(again).commit())
                .hasMessageContaining("Another Weir job has taken over");

        commit("b");
        assertThat(column(WeirTable.GRANULES, "granule_id")).containsExactlyInAnyOrder("a", "b");
    }

    @Test
    void aCommitCutInHalfIsFinishedOnce() throws IOException {
        catalog.load(WeirTable.DETECTIONS)
                .updateProperties()
                .set("weir.writer", "another")
                .commit();
        assertThatThrownBy(() -> writer.commit(List.of(withDetection("a")))).hasMessageContaining("taken over");

        // The old run's second half is on its way while a new run finishes it.
        Table late = beforeItsFirstCommit(WeirTable.DETECTIONS, this::takeOver);
        assertThatThrownBy(() -> LinkedCommit.DETECTIONS.finish(
                        catalog.load(WeirTable.GRANULES), WriterFence.guard(late, "another")))
                .hasMessageContaining("taken over");
        takeOver();

        assertThat(column(WeirTable.GRANULES, "granule_id")).containsExactly("a");
        assertThat(column(WeirTable.DETECTIONS, "granule_id")).containsExactly("a");
    }

    /** A table on which something happens after the fence's check and before the catalog hears of the commit. */
    private Table beforeItsFirstCommit(WeirTable which, Runnable interloper) {
        BaseTable table = (BaseTable) catalog.load(which);
        AtomicBoolean first = new AtomicBoolean(true);
        Object operations = Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {TableOperations.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("commit") && first.getAndSet(false)) {
                        interloper.run();
                    }
                    try {
                        return method.invoke(table.operations(), arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
        return new BaseTable((TableOperations) operations, table.name(), table.reporter());
    }
}
