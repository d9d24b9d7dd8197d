package dev.weir.model.lifecycle;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.weir.model.workflow.CollectionId;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Works out for {@link GranuleTracker} when a granule joins or leaves a count of the deletion brake. Each change takes
 * its date from the catalog, so that rebuilt state gives the brake the same last 24 hours.
 */
final class BrakeCountChanges {
    /** Stands for the execution where none is behind a change. */
    private static final String NO_EXECUTION = "";

    private BrakeCountChanges() {}

    /** Returns whether the count of all live granules now includes it. */
    static boolean live(TrackedGranule granule, Instant now, GranuleTracker.Output out) {
        GranuleState live = granule.history().live().orElse(null);
        if (live != null && !granule.counted()) {
            GranuleFacts facts = requireNonNull(live.facts());
            out.count(new BrakeCountChange(
                    facts.key().collectionId(), facts.dates().cataloged(), null, null));
        } else if (live == null && granule.counted()) {
            GranuleState last =
                    requireNonNull(Iterables.getLast(granule.history().revisions()));
            DeletionState.RollOff rollOff = last.deletion().rollOff();
            out.count(new BrakeCountChange(
                    last.key().collectionId(),
                    rollOff == null ? now : rollOff.time(),
                    rollOff == null ? NO_EXECUTION : rollOff.operationId(),
                    null));
        }
        return live != null;
    }

    /** Returns the rendition whose count now includes it. A live granule with blobs has that of its latest demotion. */
    static @Nullable String rendition(TrackedGranule granule, Instant now, GranuleTracker.Output out) {
        GranuleState live = granule.history()
                .live()
                .filter(state -> !requireNonNull(state.facts()).blobs().isEmpty())
                .orElse(null);
        PlacementRequests.Demotion demotion =
                live == null ? null : live.placement().demotion();
        String was = granule.countedAs();
        String is = live == null ? null : demotion == null ? "" : demotion.rendition();
        if (Objects.equals(was, is)) {
            return is;
        }
        GranuleState last = requireNonNull(Iterables.getLast(granule.history().revisions()));
        CollectionId collection = last.key().collectionId();
        DeletionState.RollOff rollOff = last.deletion().rollOff();
        Instant time = demotion != null
                ? demotion.time()
                : live != null
                        ? requireNonNull(live.facts()).dates().cataloged()
                        : rollOff == null ? now : rollOff.time();
        if (was != null) {
            String by =
                    is == null ? NO_EXECUTION : last.placement().executionOf(is).orElse(NO_EXECUTION);
            out.count(new BrakeCountChange(collection, time, by, was));
        }
        if (is != null) {
            out.count(new BrakeCountChange(collection, time, null, is));
        }
        return is;
    }
}
