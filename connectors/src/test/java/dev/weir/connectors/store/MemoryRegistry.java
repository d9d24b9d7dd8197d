package dev.weir.connectors.store;

import dev.weir.model.store.StoreRegistry;
import java.net.URI;
import java.util.HashSet;
import java.util.Set;

/** Stands in for the catalog's memory of stores. */
public final class MemoryRegistry implements StoreRegistry {
    private final Set<URI> stores = new HashSet<>();

    @Override
    public boolean knows(URI store) {
        return stores.contains(store);
    }

    @Override
    public void remember(URI store) {
        stores.add(store);
    }
}
