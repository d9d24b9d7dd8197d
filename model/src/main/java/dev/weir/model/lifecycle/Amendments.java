package dev.weir.model.lifecycle;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import dev.weir.model.granule.Blob;
import dev.weir.model.granule.Routing;
import dev.weir.model.ledger.ResultEvent;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What reprocessing has added to one revision's own row.
 *
 * @param blobs all that it has made, by name
 * @param routing that of the newest reprocessing, which is of {@code time} and has the id {@code id}
 */
public record Amendments(List<Blob> blobs, @Nullable Routing routing, Instant time, String id) {
    static final Amendments NONE = new Amendments(List.of(), null, Instant.EPOCH, "");

    private static final Comparator<Amendments> OLDEST_FIRST =
            Comparator.comparing(Amendments::time).thenComparing(Amendments::id);

    Amendments with(ResultEvent event) {
        List<Blob> all = blobs;
        for (Blob blob : event.made().blobs()) {
            all = SortedLists.with(all, blob, Blob::name, (one, other) -> one);
        }
        return requireNonNull(Comparators.max(
                new Amendments(all, routing, time, id),
                new Amendments(
                        all,
                        event.made().routing(),
                        event.eventTime(),
                        event.made().id()),
                OLDEST_FIRST));
    }

    /** It gives the same whether or not the facts were amended before. */
    GranuleFacts applyTo(GranuleFacts facts) {
        if (routing == null) {
            return facts;
        }
        List<Blob> all = Stream.concat(facts.blobs().stream().filter(blob -> !blobs.contains(blob)), blobs.stream())
                .toList();
        return new GranuleFacts(
                facts.key(),
                facts.age(),
                routing.priority(),
                facts.tier(),
                routing.blobs(),
                facts.spoolKey(),
                all,
                facts.footage(),
                facts.dates(),
                facts.replacesFrom());
    }
}
