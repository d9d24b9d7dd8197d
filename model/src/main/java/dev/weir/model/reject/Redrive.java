package dev.weir.model.reject;

import dev.weir.model.naming.Names;
import dev.weir.model.workflow.CollectionId;

/** A user's request that a source be read again, as the given attempt. */
public record Redrive(CollectionId collection, String source, int attempt) {
    public String id() {
        return Names.hash(collection.name(), collection.version(), source, attempt);
    }
}
