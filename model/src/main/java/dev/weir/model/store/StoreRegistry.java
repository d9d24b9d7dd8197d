package dev.weir.model.store;

import java.net.URI;

/** Remembers, outside a store, that it was in use: only so can an unmounted disk be told from a new folder. */
public interface StoreRegistry {
    boolean knows(URI store);

    void remember(URI store);
}
