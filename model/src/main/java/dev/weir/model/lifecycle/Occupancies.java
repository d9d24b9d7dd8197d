package dev.weir.model.lifecycle;

import dev.weir.model.capacity.Occupancy;
import dev.weir.model.granule.BlobKind;
import dev.weir.model.workflow.TierSpec;
import dev.weir.model.workflow.Workflow;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tells what a granule takes up in the tiers that have a capacity. */
final class Occupancies {
    private Occupancies() {}

    static List<Occupancy> of(Workflow workflow, List<Whereabouts> revisions) {
        List<Occupancy> all = new ArrayList<>(0);
        for (Whereabouts revision : revisions) {
            for (TierSpec tier : workflow.tiers()) {
                if (tier.capacityBytes() != null) {
                    all.add(in(tier.name(), tier.capacityBytes(), revision, workflow));
                }
            }
        }
        all.removeIf(Occupancy::isEmpty);
        return all;
    }

    private static Occupancy in(String tier, long capacity, Whereabouts revision, Workflow workflow) {
        boolean kept = revision.held
                || (revision.leased && tier.equals(workflow.firstTier().name()));
        Wishes.Demotion eviction = kept ? null : eviction(tier, revision, workflow);
        long used = 0;
        long leaving = 0;
        long wanted = 0;
        long evictable = 0;
        for (Placement placed : revision.blobs) {
            for (Stored stored : placed.usable()) {
                long size = stored.copy().tier().equals(tier)
                        ? stored.contentOf(placed.blob()).sizeBytes()
                        : 0;
                used += size;
                if (revision.doomed
                        || revision.state.copies().isCondemned(stored)
                        || (!kept && !placed.homeTier().equals(tier))) {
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
                facts.key(),
                facts.priority(),
                facts.age(),
                used,
                leaving,
                wanted,
                evictable == 0 ? null : eviction,
                evictable);
    }

    /** To where its policy would take it, else to the next tier; and as it is, since lack of room orders no loss. */
    private static Wishes.@Nullable Demotion eviction(String tier, Whereabouts revision, Workflow workflow) {
        Stored settled = revision.settled()
                .filter(stored -> stored.copy().tier().equals(tier))
                .orElse(null);
        if (settled == null
                || revision.state.wishes().lastMove().filter(Request::isOpen).isPresent()) {
            return null;
        }
        return Optional.ofNullable(revision.tiering().to())
                .or(() -> workflow.tiers().stream()
                        .map(TierSpec::name)
                        .dropWhile(name -> !name.equals(tier))
                        .skip(1)
                        .findFirst())
                .map(next -> new Wishes.Demotion(revision.home.since(), next, settled.rendition(), true))
                .orElse(null);
    }
}
