package dev.weir.model.lifecycle;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.weir.model.granule.GranuleKey;
import dev.weir.model.ledger.LedgerEvent;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * All revisions of one granule, and its holds, which cover them all. Like each revision's state, it is indifferent to
 * the order of events and to repeats.
 *
 * @param revisions oldest first
 * @param holds the ids of all holds ever put on it
 * @param unholds those that have ended
 */
public record GranuleHistory(List<GranuleState> revisions, List<String> holds, List<String> unholds) {
    public static final GranuleHistory EMPTY = new GranuleHistory(List.of(), List.of(), List.of());

    public GranuleHistory with(GranuleFacts row) {
        return update(row.key(), state -> state.with(row));
    }

    public GranuleHistory with(LedgerEvent event) {
        return switch (event.type()) {
            case HELD ->
                new GranuleHistory(revisions, Sorted.with(holds, requireNonNull(event.operationId())), unholds);
            case UNHELD ->
                new GranuleHistory(revisions, holds, Sorted.with(unholds, requireNonNull(event.operationId())));
            default -> update(requireNonNull(event.granule()), state -> state.with(event));
        };
    }

    public boolean held() {
        return !unholds.containsAll(holds);
    }

    /** The newest revision, unless that has rolled off. */
    public Optional<GranuleState> live() {
        return Lists.reverse(revisions).stream()
                .filter(state -> state.facts() != null || state.buried())
                .findFirst()
                .filter(state -> !isDoomed(state));
    }

    /** Whether the ledger has ordered all its copies deleted. A roll-off takes the earlier revisions with it. */
    public boolean isDoomed(GranuleState state) {
        return state.buried()
                || state.fate().replaced()
                || revisions.stream()
                        .anyMatch(other -> other.fate().rollOff() != null
                                && other.key().revision() >= state.key().revision());
    }

    /** Shrinks what is deleted to tombstones, once all that is doomed is. The ledger must be complete. */
    GranuleHistory buried() {
        if (revisions.stream().noneMatch(this::isDoomed)
                || revisions.stream().anyMatch(state -> isDoomed(state) && state.hasBytes())) {
            return this;
        }
        return new GranuleHistory(
                revisions.stream()
                        .map(state -> isDoomed(state) ? state.tombstone() : state)
                        .toList(),
                holds,
                unholds);
    }

    private GranuleHistory update(GranuleKey key, UnaryOperator<GranuleState> change) {
        List<GranuleState> all = new ArrayList<>(revisions);
        int place = Iterables.indexOf(all, state -> state.key().revision() == key.revision());
        all.add(change.apply(place < 0 ? GranuleState.empty(key) : all.remove(place)));
        all.sort(Comparator.comparingInt(state -> state.key().revision()));
        return new GranuleHistory(List.copyOf(all), holds, unholds);
    }
}
