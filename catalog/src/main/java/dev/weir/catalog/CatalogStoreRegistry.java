package dev.weir.catalog;

import dev.weir.catalog.table.WeirTable;
import dev.weir.model.naming.Names;
import dev.weir.model.store.StoreRegistry;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.net.URI;
import org.apache.iceberg.Table;

/** Keeps the stores that were in use as properties of the ledger. */
public record CatalogStoreRegistry(CatalogSettings settings) implements StoreRegistry, Serializable {
    @Override
    public boolean knows(URI store) {
        try (WeirCatalog catalog = WeirCatalog.open(settings)) {
            return catalog.hasTables()
                    && catalog.load(WeirTable.LEDGER).properties().containsKey(property(store));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void remember(URI store) {
        try (WeirCatalog catalog = WeirCatalog.open(settings)) {
            Table ledger = catalog.load(WeirTable.LEDGER);
            if (!ledger.properties().containsKey(property(store))) {
                ledger.updateProperties().set(property(store), store.toString()).commit();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String property(URI store) {
        return "weir.store." + Names.hash(store);
    }
}
