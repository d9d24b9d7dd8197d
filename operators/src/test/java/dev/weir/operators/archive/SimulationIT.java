package dev.weir.operators.archive;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.model.ledger.EventType;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A thousand {@link RandomHistory histories}; the properties weir.seed and weir.histories choose others. */
class SimulationIT {
    @Test
    void nothingIsLostWithoutAnOrderAndNothingIsLeftRunning() {
        int first = Integer.getInteger("weir.seed", 0);
        int histories = Integer.getInteger("weir.histories", 1000);

        Map<EventType, Long> seen = IntStream.range(first, first + histories)
                .parallel()
                .boxed()
                .flatMap(seed -> new RandomHistory(seed).run().stream())
                .collect(Collectors.groupingBy(type -> type, TreeMap::new, Collectors.counting()));

        System.out.println("Events in " + histories + " histories: " + seen);
        assertThat(seen)
                .containsKeys(
                        EventType.ROLLED_OFF,
                        EventType.SPARED,
                        EventType.REPLACED,
                        EventType.REMOVAL_ORDERED,
                        EventType.COPY_LOST,
                        EventType.DEMOTION_ORDERED,
                        EventType.TRANSFORM_PLANNED,
                        EventType.REQUEST_FULFILLED,
                        EventType.REQUEST_FAILED,
                        EventType.TRANSFER_FAILED);
    }
}
