package dev.weir.model.granule;

import dev.weir.model.workflow.CollectionId;

/** Names one revision of a granule. */
public record GranuleKey(String collection, String version, String granuleId, int revision) {
    public CollectionId collectionId() {
        return new CollectionId(collection, version);
    }

    /** One string that no other key shares. */
    public String flat() {
        return collectionId().flat() + "/" + revision + "/" + granuleId;
    }

    /** One string that only the revisions of this granule share. */
    public String flatId() {
        return collectionId().flat() + granuleId;
    }
}
