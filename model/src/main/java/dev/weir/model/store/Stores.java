package dev.weir.model.store;

import java.io.Serializable;

/** Opens a workflow's stores where they are used. Opening touches nothing, so it cannot fail on a store that is down. */
public interface Stores extends Serializable {
    BlobStore spool();

    BlobStore tier(String name);
}
