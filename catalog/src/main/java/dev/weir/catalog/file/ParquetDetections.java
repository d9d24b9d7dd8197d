package dev.weir.catalog.file;

import dev.weir.model.granule.Detection;
import dev.weir.model.catalog.DetectionsFormat;
import dev.weir.catalog.table.GranuleRows;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import com.google.common.collect.Lists;
import org.apache.iceberg.Schema;
import dev.weir.catalog.table.WeirTable;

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
