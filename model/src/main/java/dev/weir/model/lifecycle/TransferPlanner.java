package dev.weir.model.lifecycle;

import dev.weir.model.granule.Blob;
import dev.weir.model.granule.BlobKind;
import dev.weir.model.granule.GranuleKey;
import dev.weir.model.ledger.Copy;
import dev.weir.model.ledger.EventType;
import dev.weir.model.store.SpoolLayout;
import dev.weir.model.workflow.Workflow;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares where blobs are with where they should be, and gives {@link GranuleTracker} the orders that follow. */
final class TransferPlanner {

    /** Among housekeeping, deletes go after what frees the spool. */
    private static final Instant LAST = Instant.ofEpochMilli(Long.MAX_VALUE);

    private final Workflow workflow;
    private final List<TransferOrder> orders = new ArrayList<>();

    private TransferPlanner(Workflow workflow) {
        this.workflow = workflow;
    }

    static List<TransferOrder> plan(Workflow workflow, GranuleHistory history, List<PlacementResolver> revisions) {
        TransferPlanner planner = new TransferPlanner(workflow);
        for (PlacementResolver revision : revisions) {
            revision.blobs.stream()
                    .filter(placed -> !revision.doomed || placed.spooled())
                    .forEach(placed -> planner.place(revision, placed));
        }
        for (GranuleState state : history.revisions()) {
            if (history.isDoomed(state) && state.spooled().isEmpty()) {

                state.copies()
                        .existing()
                        .forEach(stored -> planner.delete(
                                state.key(),
                                originalOf(state, stored),
                                stored,
                                null,
                                unfinished(revisions, state, stored)));
            }
        }
        return planner.orders;
    }

    private void place(PlacementResolver revision, Placement placed) {
        GranuleFacts facts = revision.facts;
        String spoolObject = placed.spooled()
                ? SpoolLayout.blob(facts.spoolKey(), placed.blob().name())
                : "";
        for (Placement.Need need : placed.missing()) {
            String link = placed.spooled() || need.source() == null
                    ? linkOf(need.tier())
                    : slowerLink(need.source().copy().tier(), need.tier());
            orders.add(new TransferOrder(
                    TransferEffect.STORE,
                    facts.key(),
                    placed.blob(),
                    spoolObject,
                    nextCopy(revision, placed.blob(), need),
                    link,
                    need.priority(),
                    facts.age(),
                    need.source(),
                    need.rendition(),
                    null));
        }
        StoredCopy home = placed.homeCopy();
        if (home == null) {
            return;
        }
        if (placed.spooled() && placed.missing().isEmpty()) {
            orders.add(new TransferOrder(
                    TransferEffect.FREE_SPOOL,
                    facts.key(),
                    placed.blob(),
                    spoolObject,
                    home.copy(),
                    linkOf(home.copy().tier()),
                    TransferOrder.HOUSEKEEPING,
                    facts.age(),
                    null,
                    "",
                    null));
        }
        placed.usable().stream()
                .filter(revision.state.copies()::isCondemned)
                .filter(stored -> placed.missing().stream().noneMatch(need -> stored.equals(need.source())))
                .forEach(stored -> delete(facts.key(), placed.blob(), stored, home, null));
    }

    /** A tombstone has no facts. A delete needs them only to name an unfinished copy, of which a tombstone has none. */
    private static Blob originalOf(GranuleState state, StoredCopy stored) {
        String name = stored.copy().blob();
        return Stream.ofNullable(state.facts())
                .flatMap(facts -> facts.blobs().stream())
                .filter(blob -> blob.name().equals(name))
                .findFirst()
                .orElse(new Blob(name, BlobKind.PRIMARY, 0, ""));
    }

    /** The copy that was being made of this one when its granule was doomed, or else for the last request that was given up. */
    private static @Nullable Copy unfinished(List<PlacementResolver> revisions, GranuleState state, StoredCopy source) {
        return PlacementResolver.find(revisions, state.key()).stream()
                .flatMap(revision -> revision.blobs.stream()
                        .filter(placed ->
                                placed.blob().name().equals(source.copy().blob()))
                        .flatMap(placed -> Stream.concat(placed.missing().stream(), givenUp(revision, placed, source))
                                .map(need -> nextCopy(revision, placed.blob(), need))))
                .findFirst()
                .orElse(null);
    }

    private static Stream<Placement.Need> givenUp(PlacementResolver revision, Placement placed, StoredCopy source) {
        return revision.state.placement().requests().stream()
                .filter(request -> !request.tier().isEmpty()
                        && !request.has(EventType.REQUEST_FULFILLED)
                        && placed.blob().kind() == BlobKind.PRIMARY)
                .sorted(Comparator.comparing((PlacementRequest request) ->
                                Collections.min(request.steps().values()))
                        .reversed())
                .map(revision::tierOf)
                .filter(tier -> !tier.equals(source.copy().tier()))
                .map(tier -> new Placement.Need(tier, source.rendition(), TransferOrder.POPULATE, source));
    }

    private void delete(
            GranuleKey granule,
            Blob blob,
            StoredCopy stored,
            @Nullable StoredCopy survivor,
            @Nullable Copy unfinished) {
        workflow.tier(stored.copy().tier())
                .ifPresent(tier -> orders.add(new TransferOrder(
                        TransferEffect.DELETE,
                        granule,
                        blob,
                        "",
                        stored.copy(),
                        tier.link(),
                        TransferOrder.HOUSEKEEPING,
                        LAST,
                        survivor,
                        "",
                        unfinished)));
    }

    private static Copy nextCopy(PlacementResolver revision, Blob blob, Placement.Need need) {
        long earlier = revision.state.copies().made().stream()
                .filter(stored -> stored.copy().blob().equals(blob.name())
                        && stored.copy().tier().equals(need.tier()))
                .count();
        return CopyNames.next(
                revision.facts.key(), revision.facts.age(), blob.name(), need.tier(), need.rendition(), earlier);
    }

    /** A blob that goes from tier to tier crosses both their links, and waits its turn on the slower. */
    private String slowerLink(String from, String to) {
        return rateOf(linkOf(from)) < rateOf(linkOf(to)) ? linkOf(from) : linkOf(to);
    }

    private String linkOf(String tier) {
        return workflow.tier(tier).orElseThrow().link();
    }

    private long rateOf(String link) {
        return workflow.bytesPerSecond(link).orElse(Long.MAX_VALUE);
    }
}
