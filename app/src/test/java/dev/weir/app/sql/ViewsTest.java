package dev.weir.app.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.app.FilledCatalog;
import dev.weir.app.WithSite;
import dev.weir.model.catalog.CatalogRow;
import dev.weir.model.granule.Blob;
import dev.weir.model.granule.RoutedGranule;
import dev.weir.model.ledger.LedgerEvent;
import dev.weir.model.lifecycle.Effect;
import dev.weir.model.lifecycle.GranuleFacts;
import dev.weir.model.lifecycle.GranuleHistory;
import dev.weir.model.lifecycle.GranuleState;
import dev.weir.model.lifecycle.Tracker;
import dev.weir.testing.Samples;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The SQL views give the answers of the fold. */
class ViewsTest extends WithSite {

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(longs = {1, 2, 3})
    void forAnyHistoryWithRepeatsInAnyOrder(long seed) throws IOException {
        Random random = new Random(seed);
        List<CatalogRow> rows = new ArrayList<>();
        Set<String> states = new TreeSet<>();
        List<String> copies = new ArrayList<>();
        List<String> backlog = new ArrayList<>();
        for (int i = 0; i < 300; i++) {
            String id = "g" + i;
            RoutedGranule granule = Samples.granule(id, Samples.NOON, 1, "hot");
            List<Blob> blobs = granule.granule().blobs();
            GranuleHistory history = GranuleHistory.EMPTY.with(GranuleFacts.of(granule));
            rows.add(CatalogRow.of(granule, List.of()));
            for (int n = random.nextInt(8); n > 0; n--) {
                LedgerEvent event = Samples.anyEvent(granule.granule().key(), blobs, random);
                history = history.with(event);
                rows.addAll(Collections.nCopies(1 + random.nextInt(2), CatalogRow.of(event)));
            }
            GranuleState state = history.revisions().get(0);
            if (history.live().isPresent()) {
                states.add(id + " " + (state.stored() ? "stored" : "spooled") + " " + history.held());
            }
            for (Blob blob : blobs) {
                state.copies()
                        .of(blob)
                        .forEach(copy -> copies.add(id + " " + blob.name() + " file:///"
                                + copy.copy().objectKey()));
            }
            new Tracker(Samples.workflow(site.root, null, null))
                    .orders(history, Samples.NOON).stream()
                            .filter(order -> order.effect() == Effect.STORE)
                            .forEach(
                                    order -> backlog.add(id + " " + order.blob().name()));
        }
        Collections.shuffle(rows, random);
        FilledCatalog.fill(site, "", rows);

        assertThat(site.column("SELECT concat_ws(' ', granule_id, state, held) FROM live_granules"))
                .containsExactlyInAnyOrderElementsOf(states);
        assertThat(site.column("SELECT concat_ws(' ', granule_id, blob, uri) FROM copies"))
                .containsExactlyInAnyOrderElementsOf(copies);
        assertThat(site.column("SELECT granule_id || ' ' || blob FROM backlog"))
                .containsExactlyInAnyOrderElementsOf(backlog);
        assertThat(site.count("live_granules WHERE (tier IS NULL) <> (state = 'spooled')"))
                .isZero();
    }
}
