package dev.weir.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.catalog.commit.CatalogStoreRegistry;
import dev.weir.catalog.table.WeirTable;
import dev.weir.model.catalog.CatalogRow;
import dev.weir.model.catalog.UnrecoverableException;
import dev.weir.model.store.StoreRegistry;
import dev.weir.model.workflow.S3Spec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WeirCatalogTest extends CatalogFixture {
    @ParameterizedTest
    @ValueSource(strings = {"my home é", "100% a%20b", "what?a=b&c #1"})
    void aHomeMayHaveAnyName(String name) throws IOException {
        Path home = dir.resolve(name);
        create(home);
        writer.commit(List.of(withDetection("a")));
        catalog.checkNotMoved();
        assertThat(granuleIds(poll(feed("p", null)))).containsExactly("a");
        assertThat(column(WeirTable.DETECTIONS, "granule_id")).containsExactly("a");
        assertThat(home.resolve("catalog.db")).isRegularFile();
        assertThat(dir.toFile().list()).containsExactlyInAnyOrder("home", name);
    }

    @Test
    void aMovedHomeIsRefusedAtTheFirstLook() throws IOException {
        closeAll();
        open(Files.move(dir.resolve("home"), dir.resolve("moved")));
        for (Runnable look : List.<Runnable>of(catalog::hasTables, catalog::createTables, catalog::checkNotMoved)) {
            assertThatThrownBy(look::run)
                    .isInstanceOf(UnrecoverableException.class)
                    .hasMessageContaining("move it back")
                    .hasMessageContaining(dir.resolve("home").toString());
        }
        assertThat(dir.resolve("home")).doesNotExist();
    }

    @Test
    void aCopiedHomeIsRefused() throws IOException {
        closeAll();
        Path home = dir.resolve("home");
        try (Stream<Path> paths = Files.walk(home)) {
            for (Path path : paths.toList()) {
                Files.copy(path, dir.resolve("copy").resolve(home.relativize(path)));
            }
        }
        open(dir.resolve("copy"));
        assertThatThrownBy(catalog::checkNotMoved).hasMessageContaining("If this home is a copy, use the original");
        Map<String, String> barePath =
                Map.of("warehouse", dir.resolve("copy/warehouse").toString());
        try (WeirCatalog copy =
                WeirCatalog.open(CatalogSettings.of(barePath, S3Spec.SDK_DEFAULTS, dir.resolve("copy")))) {
            assertThatThrownBy(copy::checkNotMoved).hasMessageContaining("If this home is a copy");
        }

        open(Files.createSymbolicLink(dir.resolve("link"), home));
        catalog.checkNotMoved();
    }

    @Test
    void refusesTablesOfANewerVersionOrAnotherProgram() {
        catalog.load(WeirTable.LEDGER)
                .updateProperties()
                .set("weir.format-version", "4")
                .commit();
        catalog.load(WeirTable.REJECTS)
                .updateProperties()
                .remove("weir.format-version")
                .commit();
        assertThatThrownBy(() -> catalog.load(WeirTable.LEDGER))
                .hasMessage("The table weir.ledger was made by a newer version of Weir.");
        assertThatThrownBy(() -> catalog.load(WeirTable.REJECTS))
                .hasMessage("The table weir.rejects was made by another program.");
    }

    @Test
    void findsTheSpoolKeysThatGranulesName() throws IOException {
        assertThat(catalog.catalogedMarkers(Set.of("a.spooled"))).isEmpty();
        commit("a", "b");
        catalog.createTables();
        assertThat(catalog.catalogedMarkers(Set.of("a.spooled", "c.spooled"))).containsExactly("a.spooled");
    }

    @Test
    void remembersStoresWithoutDisturbingTheWriter() throws IOException {
        writer.commit(List.of(CatalogRow.of(event("a"))));
        StoreRegistry memory = new CatalogStoreRegistry(settings);
        StoreRegistry.Known hot = new StoreRegistry.Known("id", "file:///hot/");
        memory.remember("hot", hot);
        writer.commit(List.of(CatalogRow.of(event("b"))));
        assertThat(memory.recall("hot").orElseThrow().known()).isEqualTo(hot);
        assertThat(memory.recall("cold").orElseThrow().known()).isNull();
    }

    @Test
    void settingsPrintNoSecrets() {
        assertThat(CatalogSettings.of(Map.of("jdbc.password", "hunter2"), S3Spec.SDK_DEFAULTS, dir))
                .asString()
                .contains("jdbc.password")
                .doesNotContain("hunter2");
    }
}
