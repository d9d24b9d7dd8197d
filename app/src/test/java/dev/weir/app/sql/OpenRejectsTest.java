package dev.weir.app.sql;

import static dev.weir.testing.Samples.NOON;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.app.FilledCatalog;
import dev.weir.app.WithSite;
import dev.weir.model.catalog.CatalogRow;
import dev.weir.model.reject.Reject;
import dev.weir.model.reject.RejectCode;
import dev.weir.testing.Samples;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class OpenRejectsTest extends WithSite {
    @Test
    void anEventWhoseImageVanishedIsMadeGoodByItsFrameFromAnyOffset() throws IOException {
        FilledCatalog.fill(
                site,
                "",
                List.of(
                        CatalogRow.of(Samples.granule("g", NOON, 1, "hot"), List.of()),
                        vanished("kafka://frames/0/1", "north", NOON),
                        vanished("kafka://frames/0/2", "south", NOON),
                        vanished("kafka://frames/0/3", "north", NOON.plusSeconds(1))));

        assertThat(site.column("SELECT source FROM open_rejects"))
                .containsExactlyInAnyOrder("kafka://frames/0/2", "kafka://frames/0/3");
    }

    private static CatalogRow vanished(String source, String camera, Instant time) {
        return CatalogRow.of(
                new Reject(Samples.GATE, source, source, 1, camera, time, RejectCode.INPUT_VANISHED, "gone", NOON));
    }
}
