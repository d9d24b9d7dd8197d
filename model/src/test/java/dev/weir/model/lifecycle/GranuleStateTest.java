package dev.weir.model.lifecycle;

import static dev.weir.testing.Samples.NOON;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.model.ledger.Copy;
import dev.weir.model.ledger.EventType;
import dev.weir.model.ledger.LedgerEvent;
import dev.weir.testing.Samples;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class GranuleStateTest {
    private static final GranuleFacts FACTS = GranuleFacts.of(Samples.granule("g", NOON, 1, "hot"));

    @Property(seed = "1", tries = 300)
    void theFoldIsIndifferentToOrderAndRepeats(@ForAll long seed) {
        Random random = new Random(seed);
        List<UnaryOperator<GranuleState>> rows = new ArrayList<>();
        rows.add(state -> state.with(FACTS));
        for (int i = random.nextInt(20); i > 0; i--) {
            EventType type = List.of(EventType.values()).get(random.nextInt(EventType.values().length));
            LedgerEvent event = event(type, FACTS.blobs().get(random.nextInt(2)).name(), "ingest" + random.nextInt(3));
            rows.add(state -> state.with(event));
        }
        GranuleState expected = fold(rows);

        rows.addAll(List.copyOf(rows.subList(0, random.nextInt(rows.size() + 1))));
        Collections.shuffle(rows, random);

        assertThat(fold(rows)).isEqualTo(expected);
    }

    @Test
    void aGranuleIsStoredWhileItsPrimaryBlobHasACopy() {
        GranuleState derivedOnly =
                GranuleState.empty().with(FACTS).with(event(EventType.STORED, "thumbnail.jpg", "ingest1"));
        GranuleState stored = derivedOnly.with(event(EventType.STORED, "frames.tar", "ingest1"));
        GranuleState lost = stored.with(event(EventType.COPY_LOST, "frames.tar", "ingest1"));
        GranuleState again = lost.with(event(EventType.STORED, "frames.tar", "ingest2"));

        assertThat(List.of(GranuleState.empty(), derivedOnly, stored, lost, again))
                .map(GranuleState::stored)
                .containsExactly(false, false, true, false, true);
    }

    private static LedgerEvent event(EventType type, String blob, String orderId) {
        return Samples.event(type, FACTS.key(), new Copy(blob, "hot", orderId, orderId + blob), NOON);
    }

    private static GranuleState fold(List<UnaryOperator<GranuleState>> rows) {
        GranuleState state = GranuleState.empty();
        for (UnaryOperator<GranuleState> row : rows) {
            state = row.apply(state);
        }
        return state;
    }
}
