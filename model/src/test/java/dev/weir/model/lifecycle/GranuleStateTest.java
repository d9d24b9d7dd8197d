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
        List<UnaryOperator<GranuleHistory>> rows = new ArrayList<>();
        rows.add(history -> history.with(FACTS));
        for (int i = random.nextInt(30); i > 0; i--) {
            LedgerEvent event = Samples.anyEvent(FACTS.key(), FACTS.blobs(), random);
            rows.add(history -> history.with(event));
        }
        GranuleHistory expected = fold(rows);

        rows.addAll(List.copyOf(rows.subList(0, random.nextInt(rows.size() + 1))));
        Collections.shuffle(rows, random);

        assertThat(fold(rows)).isEqualTo(expected);
    }

    @Test
    void aGranuleIsStoredWhileItsPrimaryBlobHasACopy() {
        GranuleState derivedOnly =
                GranuleState.empty(FACTS.key()).with(FACTS).with(event(EventType.STORED, "thumbnail.jpg", "ingest1"));
        GranuleState stored = derivedOnly.with(event(EventType.STORED, "frames.tar", "ingest1"));
        GranuleState lost = stored.with(event(EventType.COPY_LOST, "frames.tar", "ingest1"));
        GranuleState again = lost.with(event(EventType.STORED, "frames.tar", "ingest2"));

        assertThat(List.of(GranuleState.empty(FACTS.key()), derivedOnly, stored, lost, again))
                .map(GranuleState::stored)
                .containsExactly(false, false, true, false, true);
    }

    private static LedgerEvent event(EventType type, String blob, String orderId) {
        return Samples.event(type, FACTS.key(), new Copy(blob, "hot", orderId, orderId + blob), NOON);
    }

    private static GranuleHistory fold(List<UnaryOperator<GranuleHistory>> rows) {
        GranuleHistory history = GranuleHistory.EMPTY;
        for (UnaryOperator<GranuleHistory> row : rows) {
            history = row.apply(history);
        }
        return history;
    }
}
