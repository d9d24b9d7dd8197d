package dev.weir.model.lifecycle;

import static java.util.Objects.requireNonNullElse;

import dev.weir.model.granule.BlobKind;
import dev.weir.model.lifecycle.PlacementRequests.Demotion;
import dev.weir.model.workflow.TierSpec;
import dev.weir.model.workflow.Workflow;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Works out for {@link GranuleTracker} the {@link Occupancy} of a granule in each tier that has a capacity. */
final class OccupancyCalculator {
    private OccupancyCalculator() {}

    static List<Occupancy> of(Workflow workflow, List<PlacementResolver> revisions) {
        List<Occupancy> all = new ArrayList<>(0);
        for (PlacementResolver revision : revisions) {
            for (TierSpec tier : workflow.tiers()) {
                if (tier.capacityBytes() != null) {
                    all.add(in(tier.name(), tier.capacityBytes(), revision, workflow));
                }
            }
        }
        all.removeIf(Occupancy::isEmpty);
        return all;
    }

    private static Occupancy in(String tier, long capacity, PlacementResolver revision, Workflow workflow) {
        boolean kept = revision.held || revision.isLeasedIn(tier);
        Demotion eviction = kept ? null : eviction(tier, revision, workflow);
        long used = 0;
        long leaving = 0;
        long wanted = 0;
        long evictable = 0;
        for (Placement placed : revision.blobs) {
            for (StoredCopy stored : placed.usable()) {
                long size = stored.copy().tier().equals(tier)
                        ? stored.contentOf(placed.blob()).sizeBytes()
                        : 0;
                used += size;
                if (revision.doomed
                        || revision.state.copies().isCondemned(stored)
                        || (!kept && eviction == null && isOnItsWayOut(placed, tier, revision))) {
                    leaving += size;
                } else if (eviction != null && placed.blob().kind() == BlobKind.PRIMARY) {
                    evictable += size;
                }
            }
            // No room that could be made would hold a blob that is larger than the tier.
            for (Placement.Need need : placed.missing()) {
                long size =
                        (need.source() == null ? placed.blob() : need.source().contentOf(placed.blob())).sizeBytes();
                wanted = need.tier().equals(tier) && size <= capacity && !revision.doomed
                        ? Math.max(wanted, size)
                        : wanted;
            }
        }
        GranuleFacts facts = revision.facts;
        return new Occupancy(
                tier,
                capacity,
                facts.key(),
                facts.priority(),
                facts.age(),
                used,
                leaving,
                wanted,
                evictable == 0 ? null : eviction,
                evictable);
    }

    /** A leased copy of a blob that has never reached its home stays for as long as that takes. */
    private static boolean isOnItsWayOut(Placement placed, String tier, PlacementResolver revision) {
        return !placed.homeTier().equals(tier)
                && (placed.homeCopy() != null || !revision.home.since().equals(Instant.EPOCH));
    }

    /** To where its policy would take it, else to the next tier; and as it is, since lack of room orders no loss. */
    private static @Nullable Demotion eviction(String tier, PlacementResolver revision, Workflow workflow) {
        HomeTier home = revision.home;
        List<Placement> primaries = revision.primaries();
        if (revision.doomed || home.pinned() || revision.state.placement().isMoving()) {
            return null;
        }
        if (primaries.stream().noneMatch(placed -> placed.homeTier().equals(tier))) {
            // Its demotion by age waits behind all other traffic, and is ordered again to hurry it.
            boolean dawdles = home.priority() == TransferOrder.BACKGROUND
                    && primaries.stream().anyMatch(placed -> placed.homeCopy() == null);
            return dawdles
                    ? new Demotion(
                            home.since(), home.tier(), requireNonNullElse(home.rendition(), ""), Demotion.CAPACITY)
                    : null;
        }
        // It need not have arrived whole: the rest of it may be what does not fit.
        String rendition = primaries.stream()
                .map(Placement::homeCopy)
                .filter(Objects::nonNull)
                .map(StoredCopy::rendition)
                .findFirst()
                .orElse(null);
        return rendition == null
                ? null
                : Optional.ofNullable(workflow.tiering(revision.facts.key().collectionId(), tier)
                                .to())
                        .or(() -> workflow.tiers().stream()
                                .map(TierSpec::name)
                                .dropWhile(name -> !name.equals(tier))
                                .skip(1)
                                .findFirst())
                        .map(next -> new Demotion(home.since(), next, rendition, Demotion.CAPACITY))
                        .orElse(null);
    }
}
