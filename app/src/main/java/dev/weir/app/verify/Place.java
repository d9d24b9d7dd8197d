package dev.weir.app.verify;

import dev.weir.connectors.store.FolderStore;
import dev.weir.model.store.BlobStore;
import java.io.IOException;

/**
 * A tier or the spool.
 *
 * @param bytesPerSecond of its link, infinite for no limit
 * @param unused a folder that no job has claimed yet
 */
record Place(String name, boolean isSpool, BlobStore store, double bytesPerSecond, boolean unused) {
    static final String SPOOL = "spool";

    /** What the URIs of its objects begin with. */
    String uri() {
        String uri = store.uriOf("-");
        return uri.substring(0, uri.length() - 1);
    }

    /** Throws unless the store can be read now. */
    void requireReachable() throws IOException {
        store.size(FolderStore.MARKER + "/check");
    }

    /** Whether it is the place of this object. Another site may have given a tier's name to another store. */
    boolean keeps(Expected object, String site) {
        return isSpool
                ? object.tier() == null && object.site().equals(site)
                : name.equals(object.tier())
                        && (object.site().equals(site)
                                || store.uriOf(object.key()).equals(object.uri()));
    }
}
