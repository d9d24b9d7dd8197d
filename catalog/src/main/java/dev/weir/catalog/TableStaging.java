package dev.weir.catalog;

import com.google.common.collect.Lists;
import dev.weir.catalog.file.WarehouseFiles;
import dev.weir.catalog.table.WeirTable;
import java.time.Instant;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.Table;
import org.apache.iceberg.UpdateProperties;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.LocationUtil;
import org.jspecify.annotations.Nullable;

/**
 * Makes a catalog's four tables anew under other names, and puts them in the place of the old ones once they are full.
 * Until then the catalog is as it was. No file of the old tables is changed or deleted.
 */
public final class TableStaging {
    private static final String UNFINISHED = "weir.unfinished";

    private final WeirCatalog catalog;
    private final Map<WeirTable, Table> tables = new EnumMap<>(WeirTable.class);

    /** Takes the place of any staging that was cut short. */
    public TableStaging(WeirCatalog catalog) {
        this.catalog = catalog;
        catalog.createNamespace();
        String folder = freeFolder();
        Map<String, String> properties = new HashMap<>(WeirCatalog.TABLE_PROPERTIES);
        properties.put(UNFINISHED, "true");
        for (WeirTable which : WeirTable.values()) {
            catalog.iceberg().dropTable(stagedName(which), false);
            String location = folder == null ? null : folder + "/" + which.tableName();
            catalog.iceberg()
                    .createTable(stagedName(which), which.schema(), WeirCatalog.byDay(which), location, properties);
            tables.put(which, catalog.find(stagedName(which)).orElseThrow());
        }
    }

    /** Whether this is a table of a staging that never took its catalog's place. */
    public static boolean isUnfinished(Table table) {
        return table.properties().containsKey(UNFINISHED);
    }

    public Map<WeirTable, Table> tables() {
        return tables;
    }

    /** The ledger goes first and comes last, so that a crash in between leaves no catalog that could pass for either. */
    public void replaceTables(Map<String, String> ledgerProperties, Instant now) {
        tables.forEach((which, table) -> {
            UpdateProperties update = table.updateProperties().remove(UNFINISHED);
            update.set(WeirCatalog.CREATED_AT, table.properties().getOrDefault(WeirCatalog.CREATED_AT, now.toString()));
            if (which == WeirTable.LEDGER) {
                ledgerProperties.forEach(update::set);
            }
            update.commit();
        });
        List<WeirTable> ledgerLast =
                List.of(WeirTable.GRANULES, WeirTable.DETECTIONS, WeirTable.REJECTS, WeirTable.LEDGER);
        Lists.reverse(ledgerLast).forEach(which -> catalog.iceberg().dropTable(which.identifier(), false));
        ledgerLast.forEach(which -> catalog.iceberg().renameTable(stagedName(which), which.identifier()));
    }

    /** Two tables never share a folder, since each would take the other's files for orphans. Null where the catalog chooses. */
    private @Nullable String freeFolder() {
        String warehouse = catalog.chosenWarehouse();
        if (warehouse == null) {
            return null;
        }
        String usual = LocationUtil.stripTrailingSlash(warehouse) + "/" + WeirTable.NAMESPACE;
        try (FileIO io = catalog.settings().openFiles()) {
            return WarehouseFiles.below(usual + "/", io).isEmpty()
                    ? usual
                    : usual + "-" + UUID.randomUUID().toString().substring(0, 8);
        }
    }

    private static TableIdentifier stagedName(WeirTable which) {
        return TableIdentifier.of(WeirTable.NAMESPACE, "recovering_" + which.tableName());
    }

    /** Drops tables that hold nothing of their own, unless another program has made one of that name. */
    public void dropDerivedTables(Iterable<TableIdentifier> derived) {
        for (TableIdentifier name : derived) {
            try {
                if (catalog.find(name)
                        .filter(table -> table.properties().containsKey(TableFormat.PROPERTY))
                        .isEmpty()) {
                    continue;
                }
            } catch (RuntimeException failure) {
                if (!CatalogDamage.isCauseOf(failure)) {
                    throw failure;
                }
            }
            catalog.iceberg().dropTable(name, false);
        }
    }
}
