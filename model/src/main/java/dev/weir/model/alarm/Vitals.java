package dev.weir.model.alarm;

import dev.weir.model.freshness.Lag;
import dev.weir.model.ledger.LedgerEvent;
import dev.weir.model.workflow.CollectionId;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** One report to the alarms: of a collection's lag, of a source, of a link, of whether fetches wait for the spool, of a camera whose time stepped back, or a row of the ledger about an alarm or a loss. */
public record Vitals(
        @Nullable Lag lag,
        @Nullable Source source,
        @Nullable Link link,
        @Nullable Boolean fetchesPaused,
        @Nullable LedgerEvent event,
        @Nullable CameraStep cameraStep) {
    /**
     * A source, as one of its collections sees it.
     *
     * @param polledAt when it last answered; null if it has not yet
     * @param paused whether it waits for room in the spool
     */
    public record Source(CollectionId collection, @Nullable Instant polledAt, boolean paused, String trouble) {}

    /**
     * A link.
     *
     * @param blockage why some tier behind it takes nothing; empty if all do
     * @param spooledBytes what waits for it in the spool
     */
    public record Link(String name, String blockage, long spooledBytes) {}

    public static Vitals of(Lag lag) {
        return new Vitals(lag, null, null, null, null, null);
    }

    public static Vitals of(Source source) {
        return new Vitals(null, source, null, null, null, null);
    }

    public static Vitals of(Link link) {
        return new Vitals(null, null, link, null, null, null);
    }

    public static Vitals of(LedgerEvent event) {
        return new Vitals(null, null, null, null, event, null);
    }

    public static Vitals of(CameraStep step) {
        return new Vitals(null, null, null, null, null, step);
    }

    public static Vitals ofFetches(boolean paused) {
        return new Vitals(null, null, null, paused, null, null);
    }
}
