package dev.weir.catalog.commit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.catalog.CatalogFixture;
import dev.weir.catalog.table.WeirTable;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class WriterFenceTest extends CatalogFixture {
    @Test
    void startsThatCatalogNothingAreSpacedOutAfterTwenty() throws IOException {
        for (int starts = 1; starts < 20; starts++) {
            assertThat(restAfter(Duration.ZERO)).isZero();
            takeOver();
        }
        assertThat(restAfter(Duration.ofSeconds(2))).hasSeconds(28);
        assertThat(restAfter(Duration.ofSeconds(31))).isZero();

        writer.commit(List.of(withDetection("a")));

        assertThat(restAfter(Duration.ZERO)).isZero();
    }

    private Duration restAfter(Duration time) {
        long last = catalog.load(WeirTable.GRANULES).currentSnapshot().timestampMillis();
        return WriterFence.restBeforeTakeover(
                catalog, Instant.ofEpochMilli(last).plus(time));
    }
}
