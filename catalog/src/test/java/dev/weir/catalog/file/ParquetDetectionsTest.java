package dev.weir.catalog.file;

import static dev.weir.testing.Samples.NOON;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.weir.catalog.table.WeirTable;
import dev.weir.model.granule.GranuleKey;
import dev.weir.model.vision.DetectedObject;
import dev.weir.model.vision.Detection;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetReaders;
import org.apache.iceberg.inmemory.InMemoryInputFile;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.parquet.Parquet;
import org.junit.jupiter.api.Test;

class ParquetDetectionsTest {
    private static final Schema SCHEMA = WeirTable.DETECTIONS.schema();

    @Test
    void holdsEachDetectionRounded() throws IOException {
        DetectedObject person = new DetectedObject("person", 0.9f, 1.26f, 2, 3.3f, 4);
        List<Record> rows = read(List.of(
                new Detection(new GranuleKey("gate", "1", "g", 1), "north", "é.jpg", NOON, person, "object_detector")));
        assertThat(rows).hasSize(1);
        assertThat(Stream.of("granule_id", "frame", "frame_time", "label", "confidence", "x", "box_area")
                        .map(rows.get(0)::getField))
                .containsExactly("g", "é.jpg", NOON.atOffset(ZoneOffset.UTC), "person", 0.9, 1.3, 13.2);
    }

    @Test
    void isReadableWithoutRows() throws IOException {
        assertThat(read(List.of())).isEmpty();
    }

    private static List<Record> read(List<Detection> detections) throws IOException {
        byte[] bytes = new ParquetDetections().encode(detections, "local", NOON);
        try (CloseableIterable<Record> rows = Parquet.read(new InMemoryInputFile(bytes))
                .project(SCHEMA)
                .createReaderFunc(type -> {
                    assertThat(type.getFieldCount()).isEqualTo(SCHEMA.columns().size());
                    return GenericParquetReaders.buildReader(SCHEMA, type);
                })
                .build()) {
            return Lists.newArrayList(rows);
        }
    }
}
