package dev.weir.model.store;

import java.io.IOException;
import java.time.Instant;

/** Says under which keys one catalog writes its copies to one store. */
public interface CopyKeys {
    /** For a store that is opened without a catalog. */
    CopyKeys WITHOUT_CATALOG = new CopyKeys() {
        @Override
        public String catalogId() {
            return "";
        }

        @Override
        public boolean mayHaveWritten(String formatOneKey, Instant granuleAge) {
            return false;
        }
    };

    /** Empty for keys that name no catalog, as those of format 1. */
    String catalogId() throws IOException;

    /** Whether an object under this key may be the catalog's own unrecorded copy, or have come on one of its disks. */
    boolean mayHaveWritten(String formatOneKey, Instant granuleAge) throws IOException;
}
