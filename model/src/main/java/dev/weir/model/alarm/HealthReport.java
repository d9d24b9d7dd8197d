package dev.weir.model.alarm;

import dev.weir.model.freshness.CollectionLag;
import dev.weir.model.ledger.LedgerEvent;
import dev.weir.model.workflow.CollectionId;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** One piece of news for the alarms. Exactly one field is set; {@code event} is about an alarm or a lost blob. */
public record HealthReport(
        @Nullable CollectionLag lag,
        @Nullable Source source,
        @Nullable Link link,
        @Nullable Boolean fetchesPaused,
        @Nullable LedgerEvent event,
        @Nullable CameraTimeStep cameraStep,
        @Nullable FilterHealth filter) {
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

    public static HealthReport of(CollectionLag lag) {
        return new HealthReport(lag, null, null, null, null, null, null);
    }

    public static HealthReport of(Source source) {
        return new HealthReport(null, source, null, null, null, null, null);
    }

    public static HealthReport of(Link link) {
        return new HealthReport(null, null, link, null, null, null, null);
    }

    public static HealthReport of(LedgerEvent event) {
        return new HealthReport(null, null, null, null, event, null, null);
    }

    public static HealthReport of(CameraTimeStep step) {
        return new HealthReport(null, null, null, null, null, step, null);
    }

    public static HealthReport ofFetches(boolean paused) {
        return new HealthReport(null, null, null, paused, null, null, null);
    }

    public static HealthReport of(FilterHealth filter) {
        return new HealthReport(null, null, null, null, null, null, filter);
    }
}
