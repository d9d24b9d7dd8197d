package dev.weir.model.lifecycle;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import com.google.common.collect.Iterables;
import dev.weir.model.granule.Blob;
import dev.weir.model.granule.BlobKind;
import dev.weir.model.granule.GranuleKey;
import dev.weir.model.time.RuleTiming;
import dev.weir.model.workflow.BlobRoute;
import dev.weir.model.workflow.Tiering;
import dev.weir.model.workflow.Workflow;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Works out the {@link Placement} of each blob of one revision, as of one moment and under the current workflow. */
final class PlacementResolver {
    private static final Comparator<StoredCopy> BEST_FIRST =
            Comparator.comparingInt(stored -> stored.rendition().length());

    final GranuleState state;
    final GranuleFacts facts;
    final HomeTier home;
    final boolean held;

    final boolean doomed;
    final List<Placement> blobs;

    private final Workflow workflow;
    private final RuleTiming timing;
    private final Instant now;

    /** By the tier of each live lease, the priority of a copy to it. */
    private final Map<String, Integer> leasedTiers = new TreeMap<>();

    private PlacementResolver(
            Workflow workflow,
            GranuleHistory history,
            GranuleState state,
            GranuleFacts facts,
            RuleTiming timing,
            Instant now) {
        this.workflow = workflow;
        this.timing = timing;
        this.now = now;
        this.state = state;
        this.facts = facts;
        home = HomeTier.of(facts, state.placement());
        held = history.held();
        doomed = history.isDoomed(state);
        for (PlacementRequest request : state.placement().requests()) {
            if (!doomed && request.leases(now)) {
                leasedTiers.merge(
                        tierOf(request), request.isOpen() ? TransferOrder.POPULATE : facts.priority(), Math::min);
            }
        }
        blobs = facts.blobs().stream().map(this::place).toList();
    }

    /** Of the revisions that have blobs. */
    static List<PlacementResolver> of(Workflow workflow, GranuleHistory history, RuleTiming timing, Instant now) {
        List<PlacementResolver> all = new ArrayList<>(1);
        for (GranuleState state : history.revisions()) {
            GranuleFacts facts = state.facts();
            if (facts != null && !facts.blobs().isEmpty()) {
                all.add(new PlacementResolver(workflow, history, state, facts, timing, now));
            }
        }
        return all;
    }

    /** Empty for a revision that has no blobs. */
    static Optional<PlacementResolver> find(List<PlacementResolver> all, @Nullable GranuleKey key) {
        return all.stream().filter(each -> each.state.key().equals(key)).findFirst();
    }

    /** A lease is for the tier that was first when it was asked for, while the workflow has that. */
    String tierOf(PlacementRequest request) {
        return workflow.tier(request.tier()).orElse(workflow.firstTier()).name();
    }

    boolean isLeasedIn(String tier) {
        return leasedTiers.containsKey(tier);
    }

    List<Placement> primaries() {
        return blobs.stream()
                .filter(placed -> placed.blob().kind() == BlobKind.PRIMARY)
                .toList();
    }

    /** Those that a populate brings: its primary blobs, and the derived ones that have a route of their own. */
    List<Placement> populated() {
        return blobs.stream()
                .filter(placed -> placed.blob().kind() == BlobKind.PRIMARY
                        || (facts.routeOf(placed.blob()).isPresent() && !placed.isLost()))
                .toList();
    }

    /** Its last primary blob's copy at home, once all are there and a policy may act on it. */
    Optional<StoredCopy> settled() {
        List<Placement> primaries = primaries();
        if (doomed
                || home.pinned()
                || blobs.stream().anyMatch(Placement::spooled)
                || primaries.stream()
                        .anyMatch(placed -> placed.homeCopy() == null
                                || !placed.homeTier().equals(primaries.get(0).homeTier()))) {
            return Optional.empty();
        }
        return primaries.stream()
                .map(placed -> requireNonNull(placed.homeCopy()))
                .max(Comparator.comparing(StoredCopy::time));
    }

    /** The policy of the tier that it has settled in. */
    Tiering tiering() {
        return settled()
                .map(stored -> workflow.tiering(
                        facts.key().collectionId(), stored.copy().tier()))
                .orElse(Tiering.NONE);
    }

    /** When that policy acts, if it does. A leased copy that became its home counts from then. */
    Optional<Instant> tieringAt() {
        Tiering tiering = tiering();
        return settled()
                .filter(stored -> tiering.delete() || tiering.to() != null)
                .map(stored -> Comparators.max(
                                timing.corrected(stored.time(), now), timing.corrected(home.since(), now))
                        .plus(tiering.after()));
    }

    /** Whether that policy wants it in a later tier by now. A move that was released before it ended is seen through first. */
    boolean isDueToMoveOn(Instant now) {
        return tiering().to() != null
                && tieringAt().filter(time -> !time.isAfter(now)).isPresent()
                && !state.placement().isMoving();
    }

    private Placement place(Blob blob) {
        boolean spooled = !state.copies().freed().contains(blob.name());
        List<StoredCopy> usable = state.copies().of(blob).stream()
                .filter(stored -> placeOf(stored) >= 0)
                .sorted(BEST_FIRST.thenComparing(state.copies()::isCondemned).thenComparingInt(this::placeOf))
                .toList();
        List<StoredCopy> kept = usable.stream()
                .filter(stored -> !state.copies().isCondemned(stored))
                .toList();
        String first = workflow.firstTier().name();
        boolean primary = blob.kind() == BlobKind.PRIMARY;
        BlobRoute route = facts.routeOf(blob)
                .filter(own -> workflow.tier(own.tier()).isPresent())
                .orElse(null);
        // A derived blob with no route stays where it is, as does a blob whose home has left the workflow.
        String homeTier = route != null
                ? route.tier()
                : primary && workflow.tier(home.tier()).isPresent()
                        ? home.tier()
                        : kept.stream()
                                .max(Comparator.comparingInt(this::placeOf))
                                .map(stored -> stored.copy().tier())
                                .orElse(first);
        String best = usable.isEmpty() ? "" : usable.get(0).rendition();
        // A refilled blob reaches its home as the original, and is reduced from there.
        String rendition = primary && !spooled ? renditionAtHome(usable, best) : best;
        StoredCopy homeCopy = kept.stream()
                .filter(stored -> isIn(stored, homeTier) && stored.rendition().equals(rendition))
                .findFirst()
                .orElse(null);

        List<Placement.Need> missing = new ArrayList<>();
        boolean hasSource = spooled || !usable.isEmpty();
        if (homeCopy == null && hasSource) {
            int usual = primary
                    ? home.priority()
                    : route != null
                            ? route.priority()
                            : blob.plainName().equals(Blob.THUMBNAIL) && workflow.thumbnailsGoFirst()
                                    ? TransferOrder.THUMBNAIL
                                    : facts.priority();
            missing.add(need(homeTier, rendition, Math.min(usual, leasedTiers.getOrDefault(homeTier, usual)), usable));
        }
        leasedTiers.forEach((tier, priority) -> {
            if ((primary || route != null)
                    && hasSource
                    && !tier.equals(homeTier)
                    && kept.stream().noneMatch(stored -> isIn(stored, tier))) {
                missing.add(need(tier, best, priority, usable));
            }
        });
        List<StoredCopy> surplus = homeCopy == null || held || spooled
                ? List.of()
                : kept.stream()
                        .filter(stored -> !stored.equals(homeCopy)
                                && !isLeasedIn(stored.copy().tier()))
                        .toList();
        return new Placement(blob, spooled, usable, homeTier, homeCopy, missing, surplus);
    }

    /** A better copy gives way only to what an execution has ordered, and the current workflow still makes of it. */
    private String renditionAtHome(List<StoredCopy> usable, String best) {
        String wanted = home.rendition();
        if (wanted == null || !wanted.startsWith(best) || usable.isEmpty()) {
            return best;
        }
        return ReductionRules.isOrdered(workflow, state, best, wanted) ? wanted : best;
    }

    private static Placement.Need need(String tier, String rendition, int priority, List<StoredCopy> usable) {
        StoredCopy source = usable.stream()
                .filter(stored -> stored.rendition().equals(rendition))
                .findFirst()
                .orElse(usable.isEmpty() ? null : usable.get(0));
        return new Placement.Need(tier, rendition, priority, source);
    }

    private int placeOf(StoredCopy stored) {
        return Iterables.indexOf(workflow.tiers(), tier -> isIn(stored, tier.name()));
    }

    private static boolean isIn(StoredCopy stored, String tier) {
        return stored.copy().tier().equals(tier);
    }
}
