package dev.weir.model.workflow;

import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A CMR collection to poll.
 *
 * @param url the search endpoint, with no slash at its end
 * @param since the oldest revision date to ask for; null for all
 * @param overlap how far before its watermark each poll begins, since records become searchable late
 * @param query further search parameters
 */
public record CmrSpec(
        URI url, String conceptId, @Nullable Instant since, Duration every, Duration overlap, Map<String, String> query)
        implements SourceSpec {
    public CmrSpec {
        query = Map.copyOf(query);
    }
}
