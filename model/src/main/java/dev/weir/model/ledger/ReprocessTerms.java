package dev.weir.model.ledger;

import com.google.common.base.Splitter;
import dev.weir.model.granule.GranuleKey;
import java.time.Instant;
import java.util.List;

/**
 * What a user has asked of one granule with {@code weir reprocess}. The ledger stores its text as the request's rule.
 *
 * @param filters the ids of those to run again; may be empty if it is only to be routed anew
 */
public record ReprocessTerms(List<String> filters, boolean reroute) {
    /** No filter's id has a plus. */
    private static final String REROUTE = "+reroute";

    public static ReprocessTerms parse(String text) {
        List<String> words = Splitter.on(' ').omitEmptyStrings().splitToList(text);
        return new ReprocessTerms(
                words.stream().filter(word -> !word.equals(REROUTE)).toList(), words.contains(REROUTE));
    }

    public LedgerEvent request(String operationId, GranuleKey granule, String actor, Instant now) {
        String text = String.join(" ", filters) + (reroute ? " " + REROUTE : "");
        return LedgerEvent.ofGranule(EventType.REPROCESS_REQUESTED, operationId, granule, actor, now, null)
                .byRule(text.strip());
    }
}
