package dev.weir.storage.spool;

import dev.weir.model.store.BlobStore;
import dev.weir.model.store.SpoolLayout;
import dev.weir.model.workflow.Workflow;
import java.io.IOException;
import java.util.List;

/** Deletes, when the job starts, what filters that have left the workflow have kept for their cameras. */
public final class StateCleanup {
    private StateCleanup() {}

    public static void run(BlobStore spool, Workflow workflow) throws IOException {
        List<String> used = workflow.collections().stream()
                .flatMap(collection ->
                        collection.filtersWithState().stream().map(id -> SpoolLayout.states("", collection.id(), id)))
                .toList();
        spool.deleteAll(spool.list(SpoolLayout.states("")).stream()
                .map(BlobStore.Entry::key)
                .filter(key -> used.stream().noneMatch(key::startsWith))
                .toList());
    }
}
