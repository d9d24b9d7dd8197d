package dev.weir.catalog.commit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.catalog.backup.RecoveryFixture;
import dev.weir.catalog.table.WeirTable;
import dev.weir.model.catalog.CatalogRow;
import dev.weir.model.granule.Reprocessing;
import dev.weir.model.granule.RoutedGranule;
import dev.weir.model.ledger.ResultEvent;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A filter's failed result and its reject are both there or both missing, wherever their commit is cut short. */
class LinkedCommitTest extends RecoveryFixture {
    @ParameterizedTest
    @EnumSource(names = {"GRANULES", "REJECTS"})
    void ofAFirstRun(WeirTable refusing) throws IOException {
        cutShort(CatalogRow.of(granule("a"), List.of(), List.of(reject("a"))), refusing);

        requireRejectForEachRowOf(WeirTable.GRANULES, refusing == WeirTable.GRANULES ? 0 : 1);
    }

    @ParameterizedTest
    @EnumSource(names = {"LEDGER", "REJECTS"})
    void ofAReprocessing(WeirTable refusing) throws IOException {
        commit("a");
        RoutedGranule stored = granule("a");
        var made = new Reprocessing(
                Reprocessing.newId(),
                List.of(),
                List.of(),
                stored.granule().footage().summary(),
                stored.routing(),
                null);
        var result = ResultEvent.of("op", stored.granule(), made, clock.instant(), "it failed");
        cutShort(CatalogRow.of(result, List.of(), List.of(reject("a"))), refusing);

        requireRejectForEachRowOf(WeirTable.LEDGER, refusing == WeirTable.LEDGER ? 0 : 1);
    }

    private void cutShort(CatalogRow row, WeirTable refusing) {
        catalog.load(refusing).updateProperties().set("weir.writer", "another").commit();
        assertThatThrownBy(() -> writer.commit(List.of(row))).hasMessageContaining("taken over");
    }

    /** After the next starts, and in a backup from before them. */
    private void requireRejectForEachRowOf(WeirTable results, int count) throws IOException {
        backUp();
        takeOver();
        takeOver();
        assertThat(column(WeirTable.REJECTS, "source")).hasSize(count);
        assertThat(column(results, "granule_id")).hasSize(count);

        recoverIn("new");
        assertThat(column(WeirTable.REJECTS, "source")).hasSize(count);
        assertThat(column(results, "granule_id")).filteredOn("a"::equals).hasSize(count);
    }
}
