package dev.weir.catalog.file;

import dev.weir.catalog.table.GranuleRows;
import dev.weir.catalog.table.WeirTable;
import dev.weir.model.catalog.DetectionsFormat;
import dev.weir.model.vision.Detection;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.inmemory.InMemoryOutputFile;
import org.apache.iceberg.io.FileAppender;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.parquet.ParquetSchemaUtil;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.io.DelegatingPositionOutputStream;

/** Encodes a chunk's {@code detections.parquet} for the Packer, with the columns of the {@code detections} table. */
public final class ParquetDetections implements DetectionsFormat {
    private static final long serialVersionUID = 1L;
    private static final Schema SCHEMA = WeirTable.DETECTIONS.schema();

    @Override
    public byte[] encode(List<Detection> detections, String site, Instant now) throws IOException {
        if (detections.isEmpty()) {
            return withoutRows();
        }
        InMemoryOutputFile file = new InMemoryOutputFile();
        try (FileAppender<Record> appender = WithoutHadoopDefaults.make(() -> Parquet.write(file))
                .schema(SCHEMA)
                .set(TableProperties.PARQUET_COMPRESSION, "zstd")
                .createWriterFunc(GenericParquetWriter::create)
                .build()) {
            detections.forEach(detection -> appender.add(GranuleRows.write(SCHEMA, detection, null, site, now)));
        }
        return file.toByteArray();
    }

    /** Iceberg's writer makes no file at all for no rows. */
    private static byte[] withoutRows() throws IOException {
        InMemory file = new InMemory();
        var schema = ParquetSchemaUtil.convert(SCHEMA, "table");
        var defaults = ParquetProperties.builder().build();
        try (var writer = new ParquetFileWriter(file, schema, ParquetFileWriter.Mode.CREATE, 0, 0, null, defaults)) {
            writer.start();
            writer.end(Map.of());
        }
        return file.bytes.toByteArray();
    }

    private static final class InMemory implements org.apache.parquet.io.OutputFile {
        private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

        @Override
        public DelegatingPositionOutputStream create(long blockSizeHint) {
            return new DelegatingPositionOutputStream(bytes) {
                @Override
                public long getPos() {
                    return bytes.size();
                }
            };
        }

        @Override
        public DelegatingPositionOutputStream createOrOverwrite(long blockSizeHint) {
            return create(blockSizeHint);
        }

        @Override
        public boolean supportsBlockSize() {
            return false;
        }

        @Override
        public long defaultBlockSize() {
            return 0;
        }
    }
}
