package dev.weir.model.lifecycle;

import dev.weir.model.granule.Blob;
import dev.weir.model.granule.BlobKind;
import dev.weir.model.granule.GranuleKey;
import dev.weir.model.ledger.Copy;
import dev.weir.model.naming.Names;
import java.time.Instant;

/**
 * One effect on one blob, to be carried out over a link.
 *
 * @param copy the copy to make or to delete, or the one that must exist before the spool is freed
 * @param priority a lower number goes first, and within it the lower {@code age}
 */
public record Order(
        Effect effect,
        GranuleKey granule,
        Blob blob,
        String spoolObject,
        Copy copy,
        String link,
        int priority,
        Instant age) {

    /** Freeing the spool and deleting move no bytes and make room, so they wait for nothing. */
    public static final int HOUSEKEEPING = -1;

    private static final Instant LAST = Instant.ofEpochMilli(Long.MAX_VALUE);

    /** A delete needs only the copy, which a tombstone may have. Among housekeeping it goes last. */
    static Order delete(GranuleKey granule, Copy copy, String link) {
        return new Order(
                Effect.DELETE,
                granule,
                new Blob(copy.blob(), BlobKind.PRIMARY, 0, ""),
                "",
                copy,
                link,
                HOUSEKEEPING,
                LAST);
    }

    public String id() {
        return Names.hash(effect, granule.flat(), copy.id());
    }
}
