package dev.weir.catalog.file;

import com.google.common.base.Throwables;
import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import com.google.common.util.concurrent.MoreExecutors;
import dev.weir.model.catalog.UnrecoverableException;
import java.io.EOFException;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.function.Consumer;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.InvalidAvroMagicException;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetReaders;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.DateTimeUtil;
import org.apache.iceberg.util.PropertyUtil;
import org.apache.iceberg.util.ThreadPools;
import org.jspecify.annotations.Nullable;

/** Lists, reads, writes and appends the tables' Parquet files for the rest of this module, on the caller's thread. */
public final class DataFiles {
    private static final String ID = "granule_id";

    /** A file of this many rows gets Bloom filters. */
    public static final int FILTERED_FROM = 1000;

    private static final long IDS_IN_A_ROW_GROUP = 50_000;

    private DataFiles() {}

    /** The partition of rows written at {@code time}. */
    public static StructLike partitionOf(Table table, Instant time) {
        PartitionData day = new PartitionData(table.spec().partitionType());
        day.set(0, DateTimeUtil.daysFromInstant(time));
        return day;
    }

    /** Returns the day of the file's partition, counted from 1970. */
    public static int dayOf(DataFile file) {
        return file.partition().get(0, Integer.class);
    }

    public static String nameOf(String location) {
        return location.substring(location.lastIndexOf('/') + 1);
    }

    /** Adds the files to the table in one snapshot. The table may be that of a transaction. */
    public static void append(Table table, List<DataFile> files) {
        AppendFiles append = table.newAppend().scanManifestsWith(MoreExecutors.newDirectExecutorService());
        files.forEach(append::appendFile);
        append.commit();
    }

    /** Iceberg looks for its pool's results only every 10 ms, which is longer than a local manifest takes to read. */
    public static ExecutorService manifestReaders(Table table) {
        return DurableFileIO.isLocal(table.location())
                ? MoreExecutors.newDirectExecutorService()
                : ThreadPools.getWorkerPool();
    }

    /** Writes one file, which belongs to no snapshot yet. */
    public static DataFile write(Table table, StructLike partition, Iterable<Record> records) throws IOException {
        return write(table, partition, records, 0);
    }

    /**
     * The same for {@code count} records. A large file gets Bloom filters of its granule ids, since every row group
     * spans all cameras and its bounds would not let a query for one granule pass over it.
     */
    public static DataFile write(Table table, StructLike partition, Iterable<Record> records, long count)
            throws IOException {
        String name = FileFormat.PARQUET.addExtension(UUID.randomUUID().toString());
        String location = table.locationProvider().newDataLocation(table.spec(), partition, name);
        OutputFile file = table.io().newOutputFile(location);
        Map<String, String> options = new HashMap<>();
        // Ids and hashes never repeat, and dictionaries take half the time to write. The ledger has them anyway,
        // since a query for a rare event then passes over whole pages.
        options.put("parquet.enable.dictionary", String.valueOf(table.schema().findField("event") != null));
        if (count >= FILTERED_FROM && table.schema().findField(ID) != null) {
            String distinctIds = String.valueOf(Math.min(count, IDS_IN_A_ROW_GROUP));
            options.put(TableProperties.PARQUET_BLOOM_FILTER_COLUMN_ENABLED_PREFIX + ID, "true");
            options.put(TableProperties.PARQUET_BLOOM_FILTER_COLUMN_NDV_PREFIX + ID, distinctIds);
        }
        DataWriter<Record> writer = WithoutHadoopDefaults.make(() -> Parquet.writeData(file))
                .forTable(table)
                .setAll(options)
                .withPartition(partition)
                .createWriterFunc(GenericParquetWriter::create)
                .build();
        try (writer) {
            writer.write(records);
        }
        return writer.toDataFile();
    }

    public static CloseableIterable<Record> read(Table table, DataFile file) {
        return read(table, file, table.schema());
    }

    public static CloseableIterable<Record> read(Table table, DataFile file, Schema schema) {
        return read(table.io().newInputFile(file), schema);
    }

    public static CloseableIterable<Record> read(InputFile file, Schema schema) {
        return Parquet.read(file)
                .project(schema)
                .createReaderFunc(type -> GenericParquetReaders.buildReader(schema, type))
                .build();
    }

    public static CloseableIterable<Record> read(Table table, List<DataFile> files) {
        return CloseableIterable.concat(Iterables.transform(files, file -> read(table, file)));
    }

    /** Visits these columns of every row of the table's current snapshot. */
    public static void forEachRow(Table table, Schema columns, Consumer<Record> visitor) throws IOException {
        for (DataFile file : of(table)) {
            try (CloseableIterable<Record> rows = read(table, file, columns)) {
                rows.forEach(visitor);
            }
        }
    }

    /** Lists the files of the table's current snapshot. */
    public static List<DataFile> of(Table table) throws IOException {
        return of(table, table.currentSnapshot());
    }

    /** Lists the files of a snapshot. Weir's tables have no delete files, so these alone hold its rows. */
    public static List<DataFile> of(Table table, @Nullable Snapshot snapshot) throws IOException {
        List<DataFile> files = new ArrayList<>();
        if (snapshot == null) {
            return files;
        }
        requireWholeList(table, snapshot);
        try (CloseableIterable<FileScanTask> tasks = table.newScan()
                .useSnapshot(snapshot.snapshotId())
                .planWith(manifestReaders(table))
                .planFiles()) {
            for (FileScanTask task : tasks) {
                if (!task.deletes().isEmpty()) {
                    throw new UnrecoverableException("Another program has added delete files to " + table.name()
                            + ". Weir's tables must have none: rewrite its data files with that program.");
                }
                files.add(task.file());
            }
        }
        return files;
    }

    /** Lists the files of the table's current snapshot that have a value in the column. The table may lack that column. */
    public static List<DataFile> withValues(Table table, String column) throws IOException {
        Types.NestedField field = table.schema().findField(column);
        if (field == null) {
            return List.of();
        }
        try (CloseableIterable<FileScanTask> tasks = table.newScan()
                .filter(Expressions.notNull(column))
                .includeColumnStats(List.of(column))
                .planWith(manifestReaders(table))
                .planFiles()) {
            // The filter keeps the files that are older than the column, which have no counts for it.
            return Streams.stream(tasks)
                    .map(FileScanTask::file)
                    .filter(file ->
                            file.valueCounts() == null || file.valueCounts().containsKey(field.fieldId()))
                    .toList();
        }
    }

    /** No length is on record for a list of manifests, and one that was cut short could read as a shorter list. */
    private static void requireWholeList(Table table, Snapshot snapshot) {
        long listed;
        try {
            listed = snapshot.dataManifests(table.io()).stream()
                    .mapToLong(manifest -> (long) manifest.addedFilesCount() + manifest.existingFilesCount())
                    .sum();
        } catch (RuntimeException failure) {
            Throwable cause = Throwables.getRootCause(failure);
            boolean torn = cause instanceof EOFException
                    || cause instanceof InvalidAvroMagicException
                    || cause instanceof AvroRuntimeException;
            // From a server, the same may be a connection that broke.
            if (!torn || !DurableFileIO.isLocal(table.location())) {
                throw failure;
            }
            listed = -1;
        }
        if (listed < PropertyUtil.propertyAsLong(snapshot.summary(), SnapshotSummary.TOTAL_DATA_FILES_PROP, 0)) {
            throw new NotFoundException("%s is damaged", snapshot.manifestListLocation());
        }
    }
}
