package dev.weir.model.ledger;

import dev.weir.model.granule.FilterResult;
import dev.weir.model.granule.Granule;
import dev.weir.model.granule.GranuleKey;
import dev.weir.model.granule.Reprocessing;
import dev.weir.model.naming.StoredNames;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The ledger event {@code reprocessed}, which holds new results for a stored granule, and answers the request for them. */
public record ResultEvent(
        String eventId,
        Instant eventTime,
        String operationId,
        GranuleKey granule,
        String spoolKey,
        Reprocessing made,
        @Nullable String reason)
        implements LedgerEvent {
    public static ResultEvent of(
            String operationId, Granule granule, Reprocessing made, Instant now, @Nullable String reason) {
        String id = StoredNames.hash(EventType.REPROCESSED, granule.key().flat(), made.id());
        return new ResultEvent(id, now, operationId, granule.key(), granule.spoolKey(), made, reason);
    }

    @Override
    public EventType type() {
        return EventType.REPROCESSED;
    }

    @Override
    public String actor() {
        return JOB;
    }

    /** It is {@code failed} if a filter has no result, so that the request counts as failed. */
    @Override
    public @Nullable String rule() {
        return made.results().stream().anyMatch(FilterResult::isMissing) ? "failed" : null;
    }
}
