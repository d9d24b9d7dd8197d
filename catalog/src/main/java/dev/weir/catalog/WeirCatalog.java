package dev.weir.catalog;

import com.google.common.collect.Maps;
import dev.weir.catalog.file.DataFiles;
import dev.weir.catalog.file.DurableFileIO;
import dev.weir.catalog.file.RetimedOperations;
import dev.weir.catalog.table.WeirTable;
import dev.weir.model.catalog.UnrecoverableException;
import dev.weir.model.granule.Reprocessing;
import dev.weir.model.store.CatalogIdentity;
import dev.weir.model.store.FailureText;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.SupportsPrefixOperations;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.util.LocationUtil;
import org.jspecify.annotations.Nullable;

/**
 * An open Iceberg catalog, through which the job and the commands create, migrate and load Weir's tables. Threads may
 * share it, but each must load its own tables.
 */
public final class WeirCatalog implements Closeable {
    static final String CREATED_AT = "weir.created-at";
    static final Map<String, String> TABLE_PROPERTIES = Map.ofEntries(
            Map.entry(TableProperties.FORMAT_VERSION, "2"),
            Map.entry(TableFormat.PROPERTY, String.valueOf(TableFormat.CURRENT)),
            // Ten minutes, since every commit rewrites the list of snapshots, and a busy job commits every few seconds.
            Map.entry(TableProperties.MAX_SNAPSHOT_AGE_MS, "600000"),
            Map.entry(TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED, "true"),
            Map.entry(TableProperties.METADATA_PREVIOUS_VERSIONS_MAX, "20"),
            Map.entry(TableProperties.MANIFEST_MIN_MERGE_COUNT, "20"),
            Map.entry(TableProperties.COMMIT_NUM_RETRIES, "20"),
            Map.entry(TableProperties.COMMIT_MIN_RETRY_WAIT_MS, "20"),
            Map.entry(TableProperties.COMMIT_MAX_RETRY_WAIT_MS, "2000"),
            // Readers and compaction hold one row group in memory, and a query for one granule reads one.
            Map.entry(TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES, String.valueOf(4 << 20)));

    private final Catalog catalog;
    private final CatalogSettings settings;

    private WeirCatalog(Catalog catalog, CatalogSettings settings) {
        this.catalog = catalog;
        this.settings = settings;
    }

    public static WeirCatalog open(CatalogSettings settings) {
        return new WeirCatalog(CatalogConnector.connect(settings.properties()), settings);
    }

    public boolean hasTables() {
        checkWarehouse();
        return Stream.of(WeirTable.values()).allMatch(this::exists);
    }

    /** Creates the tables that are missing, and migrates those of an older format. Earlier releases then refuse them. */
    public void createTables() {
        createMissingTables();
        checkNotMoved();
        migrate();
    }

    /** Gives the tables the current format, if they have an older one. */
    public void migrate() {
        for (WeirTable table : WeirTable.values()) {
            TableFormat.migrate(load(table), table.schema());
        }
    }

    /** Creates the namespace and the tables that are missing, and leaves the others as they are. */
    public void createMissingTables() {
        checkWarehouse();
        createNamespace();
        for (WeirTable table : WeirTable.values()) {
            ensure(() -> exists(table), () -> create(table.identifier(), table.schema(), byDay(table), null));
        }
    }

    void createNamespace() {
        if (catalog instanceof SupportsNamespaces namespaces) {
            ensure(
                    () -> namespaces.namespaceExists(WeirTable.NAMESPACE),
                    () -> namespaces.createNamespace(WeirTable.NAMESPACE));
        }
    }

    static PartitionSpec byDay(WeirTable table) {
        return PartitionSpec.builderFor(table.schema()).day("written_at").build();
    }

    /** Loads a table, which it first makes if there is none, or migrates if it is of an older format. */
    public Table findOrCreate(TableIdentifier name, Schema schema, PartitionSpec spec) {
        ensure(() -> find(name).isPresent(), () -> create(name, schema, spec, besideTheOthers(name)));
        Table table = find(name).orElseThrow();
        TableFormat.migrate(table, schema);
        return table;
    }

    /** A centre and its sites may all start at once, and each kind of catalog has its own error for the loser. */
    private static void ensure(BooleanSupplier exists, Runnable create) {
        if (exists.getAsBoolean()) {
            return;
        }
        try {
            create.run();
        } catch (RuntimeException failure) {
            if (!exists.getAsBoolean()) {
                throw failure;
            }
        }
    }

    private void create(TableIdentifier name, Schema schema, PartitionSpec spec, @Nullable String location) {
        Map<String, String> properties = new HashMap<>(TABLE_PROPERTIES);
        properties.put(CREATED_AT, Instant.now().toString());
        catalog.createTable(name, schema, spec, location, properties);
    }

    /** The tables of a recovered catalog may have a folder of their own in the warehouse. */
    private @Nullable String besideTheOthers(TableIdentifier name) {
        return chosenWarehouse() == null
                ? null
                : load(WeirTable.GRANULES).location().replaceFirst("[^/]+$", name.name());
    }

    /** Null where the catalog chooses its tables' places itself, as a REST catalog does. */
    public @Nullable String chosenWarehouse() {
        return catalog instanceof JdbcCatalog ? settings.warehouse() : null;
    }

    public CatalogSettings settings() {
        return settings;
    }

    Catalog iceberg() {
        return catalog;
    }

    public Optional<Table> find(TableIdentifier name) {
        try {
            return Optional.of(load(name));
        } catch (NoSuchTableException none) {
            return Optional.empty();
        }
    }

    /** All tables of the namespace that Weir has made. */
    public List<Table> allTables() {
        return catalog.listTables(WeirTable.NAMESPACE).stream()
                .flatMap(name -> find(name).stream())
                .filter(table -> table.properties().containsKey(TableFormat.PROPERTY))
                .toList();
    }

    /** Returns the sites that mirror into this catalog, and when each was last heard from. */
    public SortedMap<String, Instant> sites() {
        return SiteProperties.heardIn(loadAll().values());
    }

    public CatalogIdentity identity() {
        return IdentityProperties.read(load(WeirTable.LEDGER));
    }

    public Instant createdAt() {
        return Instant.parse(load(WeirTable.GRANULES).properties().getOrDefault(CREATED_AT, Instant.EPOCH.toString()));
    }

    /** The table as it is now. An instance serves one thread. */
    public Table load(WeirTable which) {
        Table table = load(which.identifier());
        requireOurs(table);
        return table;
    }

    public Map<WeirTable, Table> loadAll() {
        return Maps.toMap(List.of(WeirTable.values()), this::load);
    }

    public static void requireOurs(Table table) {
        var unused = TableFormat.versionOf(table);
        if (TableStaging.isUnfinished(table)) {
            throw new UnrecoverableException(
                    "A weir catalog restore or rebuild is under way, or was cut short. In that case, run it again.");
        }
    }

    /**
     * Iceberg's paths are absolute, so a copy of a home would write into the original's warehouse and delete from it.
     */
    public void checkNotMoved() {
        otherWarehouse().ifPresent(actual -> {
            throw new UnrecoverableException(
                    "The catalog's tables lie in " + actual + ", not in its warehouse "
                            + settings.warehouse()
                            + ". If this home is a copy, use the original, or run weir catalog rebuild to make the copy take its place. Otherwise give that place as the catalog's warehouse.");
        });
    }

    /** Returns where the tables lie, if that is not the configured warehouse. It is empty for a REST catalog. */
    public Optional<String> otherWarehouse() {
        String warehouse = chosenWarehouse();
        if (warehouse == null || !exists(WeirTable.GRANULES)) {
            return Optional.empty();
        }
        String actual = load(WeirTable.GRANULES).location().replaceFirst("(/[^/]+){2}$", "");
        if (!DurableFileIO.isLocal(actual)) {
            return Optional.of(actual).filter(place -> !plain(place).equals(plain(warehouse)));
        }
        Path folder = DurableFileIO.pathOf(actual);
        Path expected = DurableFileIO.pathOf(warehouse);
        try {
            return Files.exists(expected) && Files.isSameFile(folder, expected)
                    ? Optional.empty()
                    : Optional.of(folder.toString());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String plain(String location) {
        return LocationUtil.stripTrailingSlash(location).replaceFirst("^s3[an]:", "s3:");
    }

    public void checkWarehouse() {
        if (catalog instanceof JdbcCatalog) {
            checkWarehouse(settings);
        }
    }

    /**
     * Throws unless a JDBC catalog's warehouse on S3 can be listed; loading a table would first retry for a minute and
     * a half.
     */
    public static void checkWarehouse(CatalogSettings settings) {
        String warehouse = settings.warehouse();
        if (warehouse != null) {
            try (FileIO io = settings.openFiles()) {
                if (io instanceof SupportsPrefixOperations remote) {
                    var unused = remote.listPrefix(warehouse).iterator().hasNext();
                }
            } catch (RuntimeException e) {
                throw new IllegalStateException("the warehouse " + warehouse + ": " + FailureText.describe(e));
            }
        }
    }

    /** Those of the spool's packing markers that the catalog names: as a granule's spool key, or as the id of a reprocessing. */
    public Set<String> catalogedMarkers(Set<String> markers) throws IOException {
        Set<String> found = new HashSet<>();
        Consumer<String> note = name -> {
            if (markers.contains(name)) {
                found.add(name);
            }
        };
        Table granules = load(WeirTable.GRANULES);
        DataFiles.forEachRow(
                granules, granules.schema().select("spool_key"), row -> note.accept(row.get(0, String.class)));
        if (markers.stream().anyMatch(name -> name.startsWith(Reprocessing.ID_PREFIX))) {
            Table ledger = load(WeirTable.LEDGER);
            DataFiles.forEachRow(
                    ledger,
                    ledger.schema().select("reprocessing.result_id"),
                    row -> Optional.ofNullable(row.get(0, Record.class))
                            .map(made -> made.get(0, String.class))
                            .ifPresent(note));
        }
        return found;
    }

    private Table load(TableIdentifier name) {
        return withMetadata(() -> RetimedOperations.of(catalog.loadTable(name)), IllegalStateException::new);
    }

    private boolean exists(WeirTable table) {
        return withMetadata(() -> catalog.tableExists(table.identifier()), UnrecoverableException::new);
    }

    /**
     * In a moved home the catalog still points to the old place, so the first look at any table fails. To a running job
     * the same failure is an outage, which it rides out.
     */
    private static <T> T withMetadata(Supplier<T> lookUp, Function<String, RuntimeException> failure) {
        try {
            return lookUp.get();
        } catch (RuntimeException e) {
            if (!CatalogDamageDetector.isCauseOf(e)) {
                throw e;
            }
            RuntimeException named = failure.apply(CatalogDamageDetector.describe(e));
            named.initCause(e);
            throw named;
        }
    }

    @Override
    public void close() throws IOException {
        if (catalog instanceof Closeable closeable) {
            closeable.close();
        }
    }
}
