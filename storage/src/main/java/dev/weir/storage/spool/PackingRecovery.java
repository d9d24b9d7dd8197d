package dev.weir.storage.spool;

import com.google.common.collect.Iterables;
import dev.weir.model.store.BlobStore;
import dev.weir.model.store.SpoolLayout;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import org.apache.commons.io.function.IOUnaryOperator;

/** Removes, when the job starts, the blobs and filters' states of the granules and reprocessings that a crash kept from being cataloged. */
public final class PackingRecovery {

    private PackingRecovery() {}

    /**
     * Must run after the catalog is taken over and before anything is admitted. It touches only blobs that still have
     * their packing marker. Their frames are still in the inbox, so nothing is lost even if the catalog is the wrong
     * one. {@code cataloged} picks those of the given spool keys that the catalog names.
     */
    public static void run(BlobStore spool, IOUnaryOperator<Set<String>> cataloged) throws IOException {
        Set<String> marked = new HashSet<>();
        spool.list(SpoolLayout.PACKING, entry -> marked.add(entry.key().substring(SpoolLayout.PACKING.length())));
        if (marked.isEmpty()) {
            return;
        }
        Set<String> kept = cataloged.apply(marked);
        for (BlobStore.Entry blob : Iterables.concat(spool.list(SpoolLayout.BLOBS), spool.list(SpoolLayout.STATES))) {
            String spoolKey = SpoolLayout.writerOf(blob.key());
            if (marked.contains(spoolKey) && !kept.contains(spoolKey)) {
                spool.delete(blob.key());
            }
        }
        for (String spoolKey : marked) {
            spool.delete(SpoolLayout.packing(spoolKey));
        }
    }
}
