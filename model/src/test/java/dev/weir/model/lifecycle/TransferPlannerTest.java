package dev.weir.model.lifecycle;

import static dev.weir.testing.Samples.NOON;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.weir.model.granule.Blob;
import dev.weir.model.granule.BlobKind;
import dev.weir.model.granule.GranuleKey;
import dev.weir.model.ledger.Copy;
import dev.weir.model.ledger.EventType;
import dev.weir.model.workflow.AlarmSpec;
import dev.weir.model.workflow.S3Spec;
import dev.weir.model.workflow.Workflow;
import dev.weir.testing.Samples;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TransferPlannerTest {
    private final Workflow workflow = Samples.workflow(Path.of("site"), null, null);
    private final GranuleTracker planner = new GranuleTracker(workflow);
    private final GranuleHistory cataloged =
            GranuleHistory.EMPTY.with(GranuleFacts.of(Samples.granule("g", NOON, 2, "cold")));
    private final TransferOrder store = planner.orders(cataloged, NOON).get(0);
    private final GranuleHistory stored = after(cataloged, EventType.STORED);

    @Test
    void ordersNothingUntilTheGranulesOwnRowIsRead() {
        assertThat(planner.orders(after(GranuleHistory.EMPTY, EventType.STORED), NOON))
                .isEmpty();
    }

    @Test
    void primaryBlobsGoToTheRoutedTierAndDerivedOnesToTheFirst() {
        assertThat(planner.orders(cataloged, NOON))
                .extracting(
                        TransferOrder::effect, TransferOrder::priority, TransferOrder::spoolObject, TransferOrder::copy)
                .containsExactly(
                        tuple(
                                TransferEffect.STORE,
                                2,
                                "blobs/g.spooled+frames.tar",
                                new Copy(
                                        "frames.tar",
                                        "cold",
                                        "copy-dd6ceb-1",
                                        "gate/1/2026/05/01/12/g.r1.copy-dd6ceb-1.frames.tar")),
                        tuple(
                                TransferEffect.STORE,
                                2,
                                "blobs/g.spooled+thumbnail.jpg",
                                new Copy(
                                        "thumbnail.jpg",
                                        "hot",
                                        "copy-1b32dc-1",
                                        "gate/1/2026/05/01/12/g.r1.copy-1b32dc-1.thumbnail.jpg")));
    }

    @Test
    void aBlobIsFreedOnlyAfterItsOwnCopyAndOnlyOnce() {
        assertThat(planner.orders(after(cataloged, EventType.TRANSFER_FAILED), NOON))
                .isEqualTo(planner.orders(cataloged, NOON));
        assertThat(planner.orders(stored, NOON))
                .extracting(TransferOrder::effect, TransferOrder::priority)
                .containsExactly(
                        tuple(TransferEffect.FREE_SPOOL, TransferOrder.HOUSEKEEPING), tuple(TransferEffect.STORE, 2));
        assertThat(planner.orders(stored, NOON).get(0).copy()).isEqualTo(store.copy());
        assertThat(planner.orders(after(stored, EventType.SPOOL_FREED), NOON))
                .extracting(order -> order.blob().name())
                .containsExactly("thumbnail.jpg");
    }

    @Test
    void aLostCopyIsOrderedAgainUnderANewKey() {
        TransferOrder again =
                planner.orders(after(stored, EventType.COPY_LOST), NOON).get(0);

        assertThat(again.effect()).isEqualTo(TransferEffect.STORE);
        assertThat(again.copy().objectKey()).isEqualTo("gate/1/2026/05/01/12/g.r1.copy-dd6ceb-2.frames.tar");
        assertThat(again.id()).isNotEqualTo(store.id());
    }

    @Test
    void aTierThatLeftTheWorkflowGetsNothingAndFreesNothing() {
        GranuleTracker hotOnly = new GranuleTracker(new Workflow(
                workflow.site(),
                workflow.catalog(),
                S3Spec.SDK_DEFAULTS,
                workflow.spool(),
                workflow.links(),
                List.of(workflow.firstTier()),
                workflow.collections(),
                AlarmSpec.NONE,
                Map.of(),
                null));

        assertThat(List.of(cataloged, stored))
                .map(state -> hotOnly.orders(state, NOON).get(0))
                .extracting(TransferOrder::effect, order -> order.copy().tier())
                .containsOnly(tuple(TransferEffect.STORE, "hot"));
        assertThat(hotOnly.policyId()).isNotEqualTo(planner.policyId());
    }

    @Test
    void hostileNamesAddNoFolderToAnObjectKey() {
        GranuleKey key = new GranuleKey("../a", "..", "/b/../c", 1);
        GranuleFacts facts = new GranuleFacts(
                key,
                NOON,
                1,
                "hot",
                List.of(),
                "key",
                List.of(new Blob("../d", BlobKind.PRIMARY, 1, "")),
                true,
                new GranuleFacts.Dates(null, null, null, NOON, NOON, null),
                null);

        assertThat(planner.orders(GranuleHistory.EMPTY.with(facts), NOON)
                        .get(0)
                        .copy()
                        .objectKey()
                        .split("/", -1))
                .hasSize(7)
                .noneMatch(segment -> segment.startsWith("."));
    }

    private GranuleHistory after(GranuleHistory state, EventType type) {
        return state.with(Samples.event(type, store.granule(), store.copy(), NOON));
    }
}
