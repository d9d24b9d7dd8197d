package dev.weir.catalog.file;

import com.google.common.collect.Lists;
import dev.weir.catalog.table.GranuleRows;
import dev.weir.catalog.table.WeirTable;
import dev.weir.model.catalog.DetectionsFormat;
import dev.weir.model.granule.Detection;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import org.apache.iceberg.Schema;

/** The derived blob of detections: Parquet, with the columns of the {@code detections} table. */
public final class ParquetDetections implements DetectionsFormat {
    private static final long serialVersionUID = 1L;

    @Override
    public byte[] encode(List<Detection> detections, String site, Instant now) throws IOException {
        Schema schema = WeirTable.DETECTIONS.schema();
        return DataFiles.encode(
                schema, Lists.transform(detections, detection -> GranuleRows.write(schema, detection, site, now)));
    }
}
