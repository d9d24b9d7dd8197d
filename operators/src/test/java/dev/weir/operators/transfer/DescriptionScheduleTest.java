package dev.weir.operators.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.model.catalog.DescriptionWriter;
import java.io.IOException;
import java.time.Duration;
import org.apache.flink.runtime.state.hashmap.HashMapStateBackend;
import org.junit.jupiter.api.Test;

class DescriptionScheduleTest {
    private int updates;
    private IOException failure;

    @Test
    void aTierIsDescribedTwiceAMinuteAndAFailureIsToldWithoutHoldingUpBlobs() throws Exception {
        try (TransferRig rig = rig()) {
            rig.runFor(Duration.ofMinutes(2));
            assertThat(updates).isEqualTo(4);

            failure = new IOException("read-only");
            rig.runFor(TransferRig.DESCRIBING);
            rig.order("a", "hot", 1, 0);
            rig.drain();
            assertThat(rig.stored()).containsExactly("a");
            assertThat(rig.vitals().blockage())
                    .isEqualTo("the description of the tier hot cannot be written: read-only");

            failure = null;
            rig.runFor(TransferRig.DESCRIBING);
            assertThat(rig.trouble()).isEmpty();
        }
    }

    @Test
    void aDescriptionThatIsAheadRestartsTheJob() throws Exception {
        try (TransferRig rig = rig()) {
            failure = new DescriptionWriter.CatalogBehindException("hot");

            assertThatThrownBy(rig::drain).isSameAs(failure);
        }
    }

    private TransferRig rig() throws Exception {
        TransferRig rig = new TransferRig(new HashMapStateBackend());
        rig.describeWith(wire -> {
            updates++;
            if (failure != null) {
                throw failure;
            }
        });
        return rig;
    }
}
