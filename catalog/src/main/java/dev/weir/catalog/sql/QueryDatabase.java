package dev.weir.catalog.sql;

import com.google.common.base.Splitter;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.Multiset;
import dev.weir.catalog.CatalogSqlView;
import dev.weir.catalog.SiteProperties;
import dev.weir.catalog.WeirCatalog;
import dev.weir.catalog.commit.SiteRequestTable;
import dev.weir.catalog.file.DataFiles;
import dev.weir.catalog.file.DurableFileIO;
import dev.weir.catalog.table.WeirTable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;

/**
 * An embedded DuckDB in which commands, the console, purges and publishing query the catalog. It reads the Parquet
 * files that Iceberg lists, which is right because the tables have no delete files. A table or view is defined once a
 * query names it, and only then are its files fetched from another machine. Each thread needs its own {@link #connect
 * connection}.
 *
 * <p>A published view is read from its table, and worked out anew only for the granules that have changed since. That
 * gives the same rows at a small part of the cost.
 */
public final class QueryDatabase implements AutoCloseable {
    /** The one view that is made of the tables' properties. */
    private static final String SITES = "sites";

    /** All rows of the table {@code detections}. The view of that table's own name has only those that count. */
    private static final String DETECTION_HISTORY = "detection_history";

    private static final AtomicBoolean LOADED = new AtomicBoolean();
    private static final long CACHE_BYTES = 1L << 30;
    private static final Duration LEASES_RECHECKED = Duration.ofSeconds(5);

    private final WeirCatalog catalog;
    private final DuckDBConnection connection;
    private final FileCache cache;
    private final Set<String> defined = new HashSet<>();
    private volatile QuerySnapshots snapshots;
    private Optional<QuerySnapshots.Unpublished> unpublished = Optional.empty();
    private Predicate<Table> readable = table -> true;

    QueryDatabase(WeirCatalog catalog, QuerySnapshots snapshots, Map<String, String> settings) throws SQLException {
        this.catalog = catalog;
        this.snapshots = snapshots;
        Path temp = Path.of(System.getProperty("java.io.tmpdir"));
        cache = new FileCache(temp, CACHE_BYTES);
        Properties properties = new Properties();
        properties.putAll(settings);
        properties.put("autoinstall_known_extensions", "false");
        properties.put("autoload_known_extensions", "false");
        properties.put(
                "temp_directory", temp.resolve("weir-sql-" + UUID.randomUUID()).toString());
        connection = (DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:", properties);
        SqlText.execute(
                connection,
                "SET GLOBAL TimeZone = 'UTC'; SET GLOBAL parquet_metadata_cache = true; CREATE SCHEMA weir; CREATE SCHEMA changed; USE weir");
    }

    /**
     * It can touch no file but the tables'. The catalog must stay open for as long as this is.
     *
     * @param settings DuckDB's own, such as {@code memory_limit}
     */
    public static QueryDatabase open(WeirCatalog catalog, Map<String, String> settings)
            throws IOException, SQLException {
        QueryDatabase database = new QueryDatabase(catalog, new QuerySnapshots(catalog, Instant.now()), settings);
        try {
            database.lock();
            return database;
        } catch (IOException | SQLException | RuntimeException e) {
            database.close();
            throw e;
        }
    }

    /** Unpacking DuckDB's library takes a third of a second, which a command can spend on opening the catalog. */
    public static void loadAhead() {
        if (LOADED.getAndSet(true)) {
            return;
        }
        var unused = CompletableFuture.runAsync(() -> {
            try (Connection first = new DuckDBDriver().connect("jdbc:duckdb:", new Properties())) {
                first.getAutoCommit();
            } catch (SQLException e) {
                throw new IllegalStateException(e);
            }
        });
    }

    /** Names all tables and views, for {@link #prepareFor}. */
    public String everything() {
        return Stream.concat(
                        Stream.of(WeirTable.values()).map(WeirTable::tableName),
                        views().all.stream().map(ViewSet.View::name))
                .collect(Collectors.joining(" ", SITES + " ", ""));
    }

    public ViewSet views() {
        return snapshots.views;
    }

    /** A connection with temporary tables of its own, for one thread. The caller closes it. */
    public Connection connect() throws SQLException {
        Connection own = connection.duplicate();
        SqlText.execute(own, "USE weir");
        return own;
    }

    /** From now on, queries see all that was committed before this call. No other thread may be using this. */
    public synchronized void refresh() {
        snapshots = new QuerySnapshots(catalog, Instant.now());
        unpublished = usableUnpublished();
        defined.clear();
    }

    /** Whether a new one would give the same answers. */
    public boolean isCurrent() {
        QuerySnapshots seen = snapshots;
        QuerySnapshots latest = new QuerySnapshots(catalog, Instant.now());
        return seen.ids().equals(latest.ids())
                && (seen.now.plus(LEASES_RECHECKED).isAfter(latest.now) || !latest.hasLeaseEnded());
    }

    /** Call this before running a query. */
    public synchronized void prepareFor(String query) throws SQLException {
        try {
            for (WeirTable table : WeirTable.values()) {
                if (ViewSet.names(query, table.tableName())) {
                    define(table);
                }
            }
            if (ViewSet.names(query, DETECTION_HISTORY)) {
                define(WeirTable.DETECTIONS);
            }
            for (ViewSet.View view : views().all) {
                if (ViewSet.names(query, view.name())) {
                    define(view);
                }
            }
            if (ViewSet.names(query, SITES) && !defined.contains(SITES)) {
                defineSites();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() throws SQLException {
        try (cache) {
            connection.close();
        }
    }

    public List<Path> pathsOf(Table table, Collection<DataFile> files) throws IOException {
        return DurableFileIO.isLocal(table.location())
                ? files.stream()
                        .map(file -> DurableFileIO.wholeFileAt(file.location(), file.fileSizeInBytes()))
                        .toList()
                : cache.fetch(files.stream().map(table.io()::newInputFile).toList());
    }

    private void lock() throws IOException, SQLException {
        Set<String> locations = new HashSet<>();
        List<String> folders = new ArrayList<>();
        for (Table table : Iterables.concat(snapshots.tables.values(), snapshots.published.values())) {
            locations.add(table.location());
            folders.add(SqlText.literal(
                    (DurableFileIO.isLocal(table.location()) ? DurableFileIO.pathOf(table.location()) : cache.folder())
                            + "/"));
        }
        readable = table -> locations.contains(table.location());
        unpublished = usableUnpublished();
        SqlText.execute(connection, "SET allowed_directories = [" + String.join(", ", folders) + "]");
        SqlText.execute(connection, "SET enable_external_access = false; SET lock_configuration = true");
    }

    private Optional<QuerySnapshots.Unpublished> usableUnpublished() {
        return snapshots.published.values().stream().allMatch(readable) ? snapshots.unpublished() : Optional.empty();
    }

    private void define(WeirTable which) throws IOException, SQLException {
        if (defined.contains(which.tableName())) {
            return;
        }
        String rows = rowsOf(which, DataFiles.of(snapshots.get(which)));
        if (which == WeirTable.DETECTIONS) {
            create(DETECTION_HISTORY, rows);
            rows = newestDetections();
        }
        create(which.tableName(), rows);
    }

    /** It reads only those files of the ledger that hold a reprocessing, which in most catalogs is none. */
    private String newestDetections() throws IOException {
        List<DataFile> later = DataFiles.withValues(snapshots.get(WeirTable.LEDGER), "reprocessing.result_id");
        String rows = "SELECT d.* EXCLUDE (result_id) FROM weir." + DETECTION_HISTORY + " AS d ";
        return later.isEmpty()
                ? rows + "WHERE result_id IS NULL"
                : """
            WITH ledger AS (%s), reprocessings AS (%s)
            %s
            LEFT JOIN (SELECT %4$s, revision, detections_result_id FROM reprocessings WHERE newest) USING (%4$s, revision)
            WHERE result_id IS NOT DISTINCT FROM detections_result_id
            """.formatted(
                        rowsOf(WeirTable.LEDGER, later), CatalogSqlView.REPROCESSINGS.query(), rows, SqlText.KEY);
    }

    private void define(ViewSet.View view) throws IOException, SQLException {
        String name = view.name();
        if (defined.contains(name)) {
            return;
        }
        if (!snapshots.published.containsKey(name) || unpublished.isEmpty()) {
            String uses = views().uses(view);
            prepareFor(uses);
            // A narrowed connection's temporary tables would otherwise stand in for the ones that it names.
            String own = Splitter.on(' ')
                    .splitToStream(uses)
                    .map("%1$s AS NOT MATERIALIZED (FROM weir.%1$s)"::formatted)
                    .collect(Collectors.joining(", "));
            create(name, "WITH " + own + " FROM (" + view.query() + ")");
        } else if (unpublished.get().isEmpty()) {
            create(name, rowsOf(snapshots.published(name)));
        } else if (name.equals(PublishedView.OPEN_REJECTS)) {
            new UnpublishedChanges(this, snapshots, unpublished.get()).keepOpenRejects();
            create(name, "FROM changed.open_rejects");
        } else {
            workOutChanges(unpublished.get());
            String rows = "FROM (%s) ANTI JOIN changed.keys USING (%s) UNION ALL BY NAME FROM changed.%s";
            create(name, rows.formatted(rowsOf(snapshots.published(name)), SqlText.KEY, name));
        }
    }

    private void defineSites() throws IOException, SQLException {
        Map<String, Instant> heard = SiteProperties.heardIn(snapshots.tables.values());
        Multiset<String> waiting = heard.isEmpty() ? HashMultiset.create() : SiteRequestTable.waiting(catalog);
        StringBuilder rows =
                new StringBuilder("SELECT '' AS site, now() AS last_heard, 0::BIGINT AS requests_waiting WHERE false");
        heard.forEach((site, time) -> rows.append(" UNION ALL SELECT %s, %s, %d"
                .formatted(SqlText.literal(site), SqlText.literal(time), waiting.count(site))));
        create(SITES, rows.toString());
    }

    private void workOutChanges(QuerySnapshots.Unpublished changes) throws IOException, SQLException {
        if (defined.contains("changed")) {
            return;
        }
        define(WeirTable.GRANULES);
        define(WeirTable.LEDGER);
        try (Connection own = connect()) {
            String keys = new UnpublishedChanges(this, snapshots, changes).granules();
            SqlText.execute(own, "CREATE OR REPLACE TABLE changed.keys AS " + keys);
            GranuleScope.forPublishing(own, views(), "changed.keys");
            for (PublishedView which : PublishedView.byGranule(views().published)) {
                SqlText.execute(own, "CREATE OR REPLACE TABLE changed.%1$s AS FROM %1$s".formatted(which.name()));
            }
        }
        defined.add("changed");
    }

    /** With the columns of the current format, also where the table has yet to be migrated. */
    String rowsOf(WeirTable which, Collection<DataFile> files) throws IOException {
        return SqlText.rowsOf(which.schema(), pathsOf(snapshots.get(which), files));
    }

    String rowsOf(Table table) throws IOException {
        return rowsOf(table, DataFiles.of(table));
    }

    String rowsOf(Table table, Collection<DataFile> files) throws IOException {
        return SqlText.rowsOf(table.schema(), pathsOf(table, files));
    }

    private void create(String name, String query) throws SQLException {
        SqlText.execute(connection, "CREATE OR REPLACE VIEW weir." + name + " AS " + query);
        defined.add(name);
    }
}
