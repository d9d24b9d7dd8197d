package dev.weir.model.lifecycle;

import dev.weir.model.granule.Blob;
import dev.weir.model.granule.GranuleKey;
import dev.weir.model.ledger.Copy;
import dev.weir.model.naming.Names;
import java.time.Instant;

/**
 * One effect on one blob, to be carried out over a link.
 *
 * @param copy the copy to make, or the one that must exist before the spool is freed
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

    /** Freeing the spool moves no bytes and lets ingest go on, so it waits for nothing. */
    public static final int HOUSEKEEPING = -1;

    public String id() {
        return Names.hash(effect, granule.flat(), copy.id());
    }
}
