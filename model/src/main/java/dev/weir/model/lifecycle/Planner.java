package dev.weir.model.lifecycle;

import static java.util.Objects.requireNonNull;

import dev.weir.model.granule.Blob;
import dev.weir.model.granule.BlobKind;
import dev.weir.model.granule.GranuleKey;
import dev.weir.model.ledger.Copy;
import dev.weir.model.naming.Names;
import dev.weir.model.store.SpoolLayout;
import dev.weir.model.workflow.TierSpec;
import dev.weir.model.workflow.Workflow;
import java.io.Serializable;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Decides what a granule's blobs need now, from its history and the current workflow alone. */
public final class Planner implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final DateTimeFormatter HOUR =
            DateTimeFormatter.ofPattern("uuuu/MM/dd/HH", Locale.ROOT).withZone(ZoneOffset.UTC);

    private final Workflow workflow;

    public Planner(Workflow workflow) {
        this.workflow = workflow;
    }

    /** Changes whenever a granule's orders might, so that all granules can be looked at again. */
    public String policyId() {
        return Names.hash(workflow.tiers().stream()
                .map(tier -> Names.hash(tier.name(), tier.link()))
                .toArray());
    }

    public List<Order> plan(GranuleHistory history) {
        List<Order> orders = new ArrayList<>();
        for (GranuleState state : history.revisions()) {
            state.spooled().forEach(blob -> orders.add(orderFor(blob, requireNonNull(state.facts()), state)));
            if (history.isDoomed(state) && state.spooled().isEmpty()) {
                for (Copy copy : state.copies().existing()) {
                    workflow.tier(copy.tier())
                            .ifPresent(tier -> orders.add(Order.delete(state.key(), copy, tier.link())));
                }
            }
        }
        return orders;
    }

    /** Derived blobs go to the first tier, as do primary blobs whose own tier has left the workflow. */
    public TierSpec tierFor(BlobKind kind, String routedTier) {
        return kind == BlobKind.DERIVED
                ? workflow.firstTier()
                : workflow.tier(routedTier).orElse(workflow.firstTier());
    }

    private Order orderFor(Blob blob, GranuleFacts facts, GranuleState state) {
        String spooled = SpoolLayout.blob(facts.spoolKey(), blob.name());
        for (Copy copy : state.copies().of(blob)) {
            Optional<TierSpec> tier = workflow.tier(copy.tier());
            if (tier.isPresent()) {
                String link = tier.get().link();
                return new Order(
                        Effect.FREE_SPOOL, facts.key(), blob, spooled, copy, link, Order.HOUSEKEEPING, facts.age());
            }
        }
        TierSpec tier = tierFor(blob.kind(), facts.tier());
        long earlier = state.copies().made().stream()
                .filter(copy -> copy.blob().equals(blob.name()))
                .count();
        String orderId = "ingest" + (earlier + 1);
        Copy copy = new Copy(blob.name(), tier.name(), orderId, objectKey(facts, orderId, blob));
        return new Order(Effect.STORE, facts.key(), blob, spooled, copy, tier.link(), facts.priority(), facts.age());
    }

    private static String objectKey(GranuleFacts facts, String orderId, Blob blob) {
        GranuleKey key = facts.key();
        String name = String.join(
                ".", Names.segment(key.granuleId()), "r" + key.revision(), orderId, Names.segment(blob.name()));
        return String.join(
                "/", Names.segment(key.collection()), Names.segment(key.version()), HOUR.format(facts.age()), name);
    }
}
