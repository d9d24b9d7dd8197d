package dev.weir.operators.archive;

import static dev.weir.testing.Samples.NOON;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.google.common.collect.Iterables;
import dev.weir.model.granule.Blob;
import dev.weir.model.granule.BlobKind;
import dev.weir.model.granule.Granule;
import dev.weir.model.granule.RoutedGranule;
import dev.weir.model.granule.Routing;
import dev.weir.model.ledger.CopyEvent;
import dev.weir.model.ledger.EventType;
import dev.weir.model.ledger.LedgerEvent;
import dev.weir.model.workflow.CollectionSpec;
import dev.weir.model.workflow.Reduction;
import dev.weir.model.workflow.TierSpec;
import dev.weir.model.workflow.Tiering;
import dev.weir.model.workflow.Workflow;
import dev.weir.testing.Samples;
import dev.weir.testing.Scenes;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TieringTest extends WithTiers {
    private static final Tiering SHRINK = new Tiering(DAY, "cold", false, new Reduction(640, 0, 1));

    @Test
    void ageCountsFromArrivalInEachTierAndThumbnailsStay() throws Exception {
        start(tiers(to("cold", DAY), to("deep", DAY)), "hot", "a");
        archive.after(DAY.minus(HOUR));
        assertThat(placesOf("a")).containsExactly("hot");

        archive.after(DAY.multipliedBy(5));
        assertThat(placesOf("a")).containsExactly("cold");
        archive.after(DAY);

        assertThat(placesOf("a")).containsExactly("deep");
        assertThat(archive.stores.hot.objects.keySet())
                .singleElement()
                .asString()
                .endsWith("thumbnail.jpg");
    }

    @Test
    void aCollectionOverridesItsTiersAndOneThatHasLeftTheWorkflowIsLeftAlone() throws Exception {
        Workflow deleting = tiers(new Tiering(HOUR, null, true, null), Tiering.NONE);
        CollectionSpec gate = deleting.collections().get(0);
        start(
                Scenes.workflow(
                        deleting.tiers(),
                        new CollectionSpec(
                                gate.name(),
                                gate.version(),
                                gate.source(),
                                gate.intake(),
                                gate.camera(),
                                gate.routes(),
                                gate.granules(),
                                gate.rolloff(),
                                Map.of("hot", Tiering.NONE),
                                null)),
                "hot",
                "a");
        archive.after(DAY);

        archive.restart(archive.checkpoint(), rain(HOUR));
        archive.after(DAY);

        assertThat(archive.events(EventType.IDENTIFIED)).isEmpty();
    }

    @Test
    void aLongerPolicyDisarmsOldTimers() throws Exception {
        start(tiers(to("cold", DAY), Tiering.NONE), "hot", "a");

        archive.restart(archive.checkpoint(), tiers(to("cold", DAY.multipliedBy(30)), Tiering.NONE));
        archive.after(DAY.multipliedBy(2));

        assertThat(placesOf("a")).containsExactly("hot");
    }

    @Test
    void theSourceStaysWhileItsNewCopyCannotBeVerified() throws Exception {
        start(tiers(to("cold", DAY), Tiering.NONE), "hot", "a");
        archive.stores.cold.corrupts = key -> true;

        archive.after(DAY);
        archive.after(DAY);
        assertThat(archive.stores.hot.deletes).isEmpty();

        archive.stores.cold.corrupts = key -> false;
        archive.after(HOUR);
        assertThat(placesOf("a")).containsExactly("cold");
    }

    @Test
    void deletingGoesThroughTheWaitAndTheBrake() throws Exception {
        start(
                tiers(Tiering.NONE, new Tiering(DAY, null, true, null)),
                "cold",
                IntStream.range(0, 100).mapToObj(n -> "g" + n).toArray(String[]::new));

        archive.after(DAY);
        archive.after(DAY);

        assertThat(archive.events(EventType.IDENTIFIED))
                .hasSize(100)
                .map(LedgerEvent::reason)
                .containsOnly("tiering: 1d in cold");
        assertThat(archive.events(EventType.BRAKE_ENGAGED)).hasSize(1);
        assertThat(archive.stores.cold.objects).hasSize(100);
    }

    @Test
    void aHoldThatComesAfterTheProposalStillKeepsTheCopy() throws Exception {
        start(tiers(to("cold", DAY), Tiering.NONE), "hot", "a");
        archive.clock.advance(DAY);
        while (archive.events(EventType.REMOVAL_PROPOSED).isEmpty()) {
            archive.round();
        }

        archive.tell(EventType.HELD, "hold", "a");
        archive.after(DAY);
        assertThat(placesOf("a")).containsExactly("hot", "cold");

        archive.tell(EventType.UNHELD, "hold", "a");
        archive.settle();
        assertThat(placesOf("a")).containsExactly("cold");
    }

    @Test
    void aMovedGranuleStaysUntilItIsReleased() throws Exception {
        start(tiers(to("cold", DAY), new Tiering(DAY, null, true, null)), "cold", "a");
        move("first", "a", "deep");
        archive.clock.advance(Duration.ofSeconds(1));
        move("second", "a", "hot");
        archive.settle();
        archive.after(DAY.multipliedBy(9));
        assertThat(placesOf("a")).containsExactly("hot");
        assertThat(operationsWith(EventType.REQUEST_FULFILLED)).containsExactly("second");
        assertThat(archive.events(EventType.REQUEST_FAILED))
                .map(LedgerEvent::reason)
                .containsExactly("a later move took its place");

        archive.tell(EventType.MOVE_RELEASED, "second", "a");
        archive.settle();

        assertThat(placesOf("a")).containsExactly("cold");
    }

    @Test
    void aReducedVersionTakesTheOriginalsPlaceButNotThatOfALeasedOne() throws Exception {
        start(tiers(SHRINK, to("deep", DAY)), "hot", "a");
        populate("mine", "a", DAY.multipliedBy(3));
        archive.settle();

        archive.after(DAY);
        archive.after(DAY);
        assertThat(placesOf("a")).containsExactly("hot");
        archive.after(DAY);
        archive.after(HOUR);
        assertThat(placesOf("a")).containsExactly("cold (small)");
        archive.after(DAY);
        assertThat(placesOf("a")).containsExactly("deep (small)");

        populate("again", "a", DAY);
        archive.settle();
        assertThat(placesOf("a")).containsExactly("hot (small)", "deep (small)");
        assertThat(((CopyEvent) Iterables.getLast(archive.events(EventType.STORED)))
                        .reduced()
                        .rendition())
                .isEqualTo("max_width=640");
    }

    @Test
    void aChunkThatIsMovedBackIsNotReducedAgain() throws Exception {
        start(tiers(SHRINK, Tiering.NONE), "hot", "a");
        archive.after(DAY);
        archive.after(HOUR);
        move("back", "a", "hot");
        archive.settle();

        archive.tell(EventType.MOVE_RELEASED, "back", "a");
        archive.after(DAY);

        assertThat(archive.stores.cold.objects.values())
                .map(bytes -> new String(bytes, UTF_8))
                .containsExactly("small a/frames.tar");
    }

    @Test
    void aGranuleThatFitsOnlyInPartGoesOnToTheNextTier() throws Exception {
        archive = new SimulatedArchive(tiers(null, Tiering.NONE, 20L, Tiering.NONE));
        List<Blob> files = Stream.of("one.nc", "two.nc", "six.nc")
                .map(name -> Samples.blob("a", name, BlobKind.PRIMARY))
                .toList();
        Granule like = Samples.granule("a", NOON, 1, "cold").granule();
        archive.catalog(new RoutedGranule(
                new Granule(like.key(), "local", like.timeline(), null, null, files, List.of(), "a"),
                new Routing(1, "cold", "")));

        archive.settle();

        assertThat(archive.stores.deep.objects).hasSize(3);
        assertThat(archive.stores.cold.objects).isEmpty();
    }

    @Test
    void aCopyThatCannotLeaveYetDoesNotCountAsRoom() throws Exception {
        start(tiers(2 * (CHUNK + THUMBNAIL) + 8, Tiering.NONE, null, Tiering.NONE), "hot", "a");
        archive.stores.deep.down = true;
        archive.catalog(Samples.granule("b", NOON, 2, "deep"));
        populate("mine", "b", HOUR);
        archive.settle();
        archive.after(DAY);
        assertThat(archive.events(EventType.DEMOTION_ORDERED)).isEmpty();

        archive.catalog(Samples.granule("c", NOON, 1, "cold"));
        archive.settle();

        assertThat(placesOf("a")).containsExactly("cold");
    }

    @Test
    void aLowerCapacityTakesEffectAtOnce() throws Exception {
        start(tiers(null, Tiering.NONE, 10 * CHUNK, Tiering.NONE), "cold", "a", "b", "c");

        archive.restart(archive.checkpoint(), tiers(null, Tiering.NONE, 2 * CHUNK, Tiering.NONE));
        archive.settle();

        assertThat(archive.stores.cold.objects).hasSize(1);
    }

    @Test
    void lackOfRoomHurriesADemotionByAge() throws Exception {
        start(tiers(null, Tiering.NONE, 2 * CHUNK - 1, to("deep", DAY)), "cold", "a");
        archive.stores.deep.down = true;
        archive.after(DAY);

        archive.catalog(Samples.granule("b", NOON.plus(DAY), 1, "cold"));
        archive.settle();

        assertThat(archive.events(EventType.DEMOTION_ORDERED))
                .extracting(event -> event.granule().granuleId(), LedgerEvent::rule)
                .containsExactly(tuple("a", "tiering"), tuple("a", "capacity"));
    }

    @Test
    void aTransformThatIsTakenOutOfTheWorkflowCostsNoOriginal() throws Exception {
        start(tiers(SHRINK, Tiering.NONE), "hot", "a");
        archive.after(DAY);
        archive.clock.advance(HOUR);
        while (archive.events(EventType.REMOVAL_PROPOSED).isEmpty()) {
            archive.round();
        }

        archive.restart(archive.checkpoint(), tiers(to("cold", DAY), Tiering.NONE));
        archive.settle();
        assertThat(placesOf("a")).containsExactly("cold");

        archive.restart(archive.checkpoint(), tiers(SHRINK, Tiering.NONE));
        archive.settle();
        assertThat(placesOf("a")).as("once the transform is back").containsExactly("cold");
    }

    @Test
    void aTierNearItsCapacityDemotesTheLeastImportantAndOldestUnchanged() throws Exception {
        archive = new SimulatedArchive(
                tiers(null, Tiering.NONE, 5 * CHUNK, new Tiering(DAY, "deep", false, new Reduction(640, 0, 1))));
        archive.catalog(
                Samples.granule("a", NOON, 1, "cold"),
                Samples.granule("b", NOON.plusSeconds(1), 2, "cold"),
                Samples.granule("c", NOON.plusSeconds(2), 2, "cold"),
                Samples.granule("d", NOON.plusSeconds(3), 2, "cold"));
        archive.settle();
        archive.tell(EventType.HELD, "hold", "b");
        assertThat(archive.events(EventType.DEMOTION_ORDERED)).isEmpty();

        archive.catalog(Samples.granule("e", NOON.plusSeconds(4), 1, "cold"));
        archive.settle();

        assertThat(archive.idsOf(EventType.DEMOTION_ORDERED)).containsExactly("c");
        assertThat(placesOf("c")).containsExactly("deep");
    }

    @Test
    void aBacklogFlowsThroughASmallTierThatIsNeverAboveItsCapacity() throws Exception {
        archive = new SimulatedArchive(tiers(null, Tiering.NONE, 2 * CHUNK + 5, Tiering.NONE));
        "abcdefgh"
                .chars()
                .forEach(id ->
                        archive.catalog(Samples.granule(Character.toString(id), NOON.plusSeconds(id), 2, "cold")));

        for (int round = 0; round < 60; round++) {
            archive.round();
            assertThat(archive.stores.cold.usedBytes()).isLessThanOrEqualTo(2 * CHUNK + 5);
        }

        assertThat(archive.stores.spool.objects).isEmpty();
        assertThat(placesOf("h")).containsExactly("cold");
    }

    @Test
    void aFullLastTierEvictsNothingAndMakesTransfersWait() throws Exception {
        List<TierSpec> only = List.of(Scenes.tier("hot", CHUNK + THUMBNAIL, Tiering.NONE));
        start(Scenes.workflow(only, Samples.collection(Path.of("cameras"))), "hot", "a");
        archive.restart(archive.checkpoint());
        archive.catalog(Samples.granule("b", NOON, 1, "hot"));

        archive.after(DAY);

        assertThat(placesOf("a")).containsExactly("hot");
        assertThat(archive.stores.spool.objects).hasSize(2);
        assertThat(archive.events(EventType.TRANSFER_FAILED))
                .map(LedgerEvent::reason)
                .containsExactly("the tier hot is full, at its capacity of 27 B");

        archive.restart(archive.checkpoint(), tiers(Tiering.NONE, Tiering.NONE));
        archive.settle();
        assertThat(placesOf("b")).containsExactly("hot");
    }

    @Test
    void aGranuleGoesOnlyOnceTheCopyThatIsUnderWayHasLanded() throws Exception {
        Runnable slow = beginDemotion();

        archive.tell(EventType.ROLLED_OFF, "op", "a");
        archive.settle();
        archive.after(HOUR);

        assertThat(placesOf("a")).containsExactly("hot");

        archive.finish(slow);
        archive.restart(null);
        archive.settle();
        archive.after(HOUR);

        assertThat(placesOf("a")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"one, two", "two, one"})
    void theUnrecordedCopyOfTheLastCancelledRequestGoesWithItsGranule(String earlier, String later) throws Exception {
        start(tiers(Tiering.NONE, Tiering.NONE), "cold", "a");
        move(earlier, "a", "deep");
        archive.tell(EventType.REQUEST_CANCELLED, earlier, "a");
        archive.restart(null);
        archive.after(HOUR);
        assertThat(placesOf("a")).containsExactly("cold");
        populate(later, "a", DAY);
        archive.read();
        archive.finish(archive.job.workers.work.remove());
        archive.tell(EventType.REQUEST_CANCELLED, later, "a");
        archive.restart(null);
        archive.settle();
        assertThat(placesOf("a")).containsExactly("hot", "cold");

        archive.tell(EventType.ROLLED_OFF, "op", "a");
        archive.settle();
        archive.after(HOUR);

        assertThat(placesOf("a")).isEmpty();
    }

    @Test
    void aCopyThatACrashLeftUnrecordedGoesWithItsGranule() throws Exception {
        Runnable demotion = beginDemotion();
        archive.finish(demotion);
        assertThat(placesOf("a")).containsExactly("hot", "cold");

        archive.tell(EventType.ROLLED_OFF, "op", "a");
        archive.restart(null);
        archive.settle();

        archive.after(HOUR);

        assertThat(placesOf("a")).isEmpty();
    }

    @Test
    void aCopyThatTheStoreFinishesAfterItsSenderHasDiedGoesToo() throws Exception {
        Runnable demotion = beginDemotion();
        archive.finish(demotion);
        var cold = archive.stores.tier("cold").objects;
        var late = Map.copyOf(cold);
        cold.clear();

        archive.tell(EventType.ROLLED_OFF, "op", "a");
        archive.restart(null);
        archive.settle();
        cold.putAll(late);
        archive.after(HOUR);

        assertThat(placesOf("a")).isEmpty();
    }

    /** Returns the transfer of the granule a, which has not run yet. */
    private Runnable beginDemotion() throws Exception {
        start(tiers(to("cold", DAY), Tiering.NONE), "hot", "a");
        archive.clock.advance(DAY.plus(HOUR));
        archive.round();
        archive.read();
        return archive.job.workers.work.remove();
    }
}
