package dev.weir.catalog.sql;

import com.google.common.collect.Lists;
import com.google.common.io.MoreFiles;
import dev.weir.catalog.commit.SnapshotExpiry;
import dev.weir.catalog.commit.WriterFence;
import dev.weir.catalog.file.DataFiles;
import dev.weir.catalog.file.DurableFileIO;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.parquet.ParquetUtil;
import org.apache.iceberg.types.Types;

/** Builds one commit to a published table for {@link ViewPublisher}: the files to drop, and their replacements. */
final class PublishedRewrite implements Closeable {
    /** Small enough that one changed row is cheap to rewrite, and a multiple of DuckDB's vector. */
    private static final int ROWS_PER_FILE = 51_200;

    private static final int FAN_IN = 10;

    private final PublishedView which;
    private final Table table;
    private final QueryDatabase database;
    private final Connection sql;
    private final Path scratch;
    private final List<DataFile> files;
    private final OverwriteFiles overwrite;
    private final List<String> uncommitted = new ArrayList<>();

    PublishedRewrite(PublishedView which, Table table, QueryDatabase database, Connection sql, Path scratch)
            throws IOException {
        this.which = which;
        this.table = WriterFence.guardSnapshot(table);
        this.database = database;
        this.sql = sql;
        this.scratch = scratch;
        files = DataFiles.of(table);
        overwrite = this.table.newOverwrite().scanManifestsWith(DataFiles.manifestReaders(table));
    }

    void dropAll() {
        files.forEach(overwrite::deleteFile);
    }

    /**
     * Rewrites the files that hold a granule of {@code changed.keys} without it. Files are joined only with others of
     * their size, ten at a time, so that the few new rows that keep changing never drag a large file along.
     */
    void dropChanged() throws IOException, SQLException {
        if (files.isEmpty()) {
            return;
        }
        Set<String> hit = Set.copyOf(SqlText.texts(
                sql,
                "SELECT DISTINCT filename FROM (SELECT filename, %1$s FROM %2$s) SEMI JOIN changed.keys USING (%1$s)"
                        .formatted(SqlText.KEY, SqlText.parquet(database.pathsOf(table, files)))));
        for (List<DataFile> peers : files.stream()
                .collect(Collectors.groupingBy(PublishedRewrite::sizeClass))
                .values()) {
            boolean merge = peers.size() >= FAN_IN && isSmall(peers.get(0));
            List<Path> paths = database.pathsOf(table, peers);
            List<Integer> going = IntStream.range(0, peers.size())
                    .filter(i -> merge || hit.contains(paths.get(i).toString()))
                    .boxed()
                    .toList();
            going.forEach(i -> overwrite.deleteFile(peers.get(i)));
            for (List<Integer> batch : Lists.partition(going, 2 * FAN_IN)) {
                add("FROM %s ANTI JOIN changed.keys USING (%s)"
                        .formatted(SqlText.parquet(Lists.transform(batch, paths::get)), SqlText.KEY));
            }
        }
    }

    /** For a table whose rows belong to no granule. */
    void replaceIfOtherThan(String rows) throws IOException, SQLException {
        String differences = "(FROM %1$s EXCEPT ALL FROM (%2$s)) UNION ALL (FROM (%2$s) EXCEPT ALL FROM %1$s)"
                .formatted(rows, database.rowsOf(table, files));
        if (SqlText.anyRow(sql, differences)) {
            dropAll();
            add("FROM " + rows);
        }
    }

    /** Adds all that the connection's view shows. */
    void addView() throws IOException, SQLException {
        add("FROM " + which.name());
    }

    void commit(PublishedBasis basis) {
        basis.writeTo(overwrite, database.views());
        try {
            overwrite.commit();
        } catch (CommitStateUnknownException mayHaveHappened) {
            uncommitted.clear();
            throw mayHaveHappened;
        }
        uncommitted.clear();
        SnapshotExpiry.run(table, basis.at());
    }

    /** A pass that fails is tried again and again, so it must leave nothing behind. */
    @Override
    public void close() {
        uncommitted.forEach(table.io()::deleteFile);
    }

    private static boolean isSmall(DataFile file) {
        return file.recordCount() < ROWS_PER_FILE / 2;
    }

    private static int sizeClass(DataFile file) {
        return isSmall(file) ? 1 + (int) Math.log10(ROWS_PER_FILE / 2.0 / (double) file.recordCount()) : 0;
    }

    private void add(String rows) throws IOException, SQLException {
        Path folder = scratch.resolve(UUID.randomUUID().toString());
        String columns = table.schema().columns().stream()
                .map(column -> "\"%1$s\"::%2$s AS \"%1$s\"".formatted(column.name(), SqlText.typeOf(column.type())))
                .collect(Collectors.joining(", "));
        String target = SqlText.literal(folder.toString());
        String ids = idsOf(table.schema().columns());
        SqlText.execute(sql, """
                COPY (SELECT %s FROM (%s) ORDER BY %s, granule_id) TO %s
                (FORMAT parquet, COMPRESSION zstd, ROW_GROUP_SIZE %d, ROW_GROUPS_PER_FILE 1, FIELD_IDS {%s})
                """.formatted(columns, rows, which.order(), target, ROWS_PER_FILE, ids));
        for (Path file : MoreFiles.listFiles(folder)) {
            upload(file);
            Files.delete(file);
        }
    }

    private void upload(Path file) throws IOException {
        Metrics metrics = ParquetUtil.fileMetrics(
                new DurableFileIO().newInputFile(file.toString()), MetricsConfig.forTable(table));
        if (metrics.recordCount() == 0) {
            return;
        }
        String location = table.locationProvider()
                .newDataLocation(
                        FileFormat.PARQUET.addExtension(UUID.randomUUID().toString()));
        uncommitted.add(location);
        try (OutputStream out = table.io().newOutputFile(location).create()) {
            Files.copy(file, out);
        }
        overwrite.addFile(org.apache.iceberg.DataFiles.builder(table.spec())
                .withPath(location)
                .withFileSizeInBytes(Files.size(file))
                .withMetrics(metrics)
                .build());
    }

    /** Iceberg knows columns by these ids, not by their names. */
    private static String idsOf(List<Types.NestedField> fields) {
        return fields.stream()
                .map(field -> "\"" + field.name() + "\": "
                        + (field.type().isPrimitiveType()
                                ? field.fieldId()
                                : "{__duckdb_field_id: " + field.fieldId() + ", "
                                        + idsOf(field.type().asNestedType().fields()) + "}"))
                .collect(Collectors.joining(", "));
    }
}
