package dev.weir.operators.ingest;

import dev.weir.filters.run.Findings;
import dev.weir.model.camera.Chunk;
import dev.weir.model.camera.ChunkGranule;
import dev.weir.model.camera.Frame;
import dev.weir.model.catalog.CatalogRow;
import dev.weir.model.reject.BadInputException;
import dev.weir.model.store.BlobStore;
import dev.weir.model.store.SpoolLayout;
import dev.weir.model.vision.Decoder;
import dev.weir.operators.FlinkTypes;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.streaming.api.functions.ProcessFunction;
import org.apache.flink.util.Collector;
import org.apache.flink.util.IOUtils;
import org.apache.flink.util.OutputTag;

/**
 * The first step for a chunk. It verifies each frame's checksum, and rejects a still that is not a whole image within
 * the limits before any filter spends memory on it. The chunk goes on without such a frame.
 */
public final class DataReader extends ProcessFunction<Chunk, FilterPass> {
    /** The frames that this step or the {@link Packer} leaves out. */
    public static final OutputTag<CatalogRow> REJECTS = new OutputTag<>("bad-frames", FlinkTypes.of(CatalogRow.class));

    private static final long serialVersionUID = 1L;

    private final IngestParts parts;

    private transient Decoder decoder;
    private transient BlobStore spool;

    public DataReader(IngestParts parts) {
        this.parts = parts;
    }

    @Override
    public void open(OpenContext context) {
        spool = parts.stores().spool();
        decoder = parts.vision().decoder();
    }

    @Override
    public void processElement(Chunk chunk, Context context, Collector<FilterPass> out) throws IOException {
        long maxPixels = parts.collection(chunk.collection()).camera().maxPixels();
        List<Frame> kept = new ArrayList<>();
        for (Frame frame : chunk.frames()) {
            try {
                if (frame.clip() == null) {
                    decoder.inspect(StagedFrames.read(spool, frame), maxPixels);
                } else {
                    StagedFrames.copy(spool, frame, OutputStream.nullOutputStream());
                }
                kept.add(frame);
            } catch (BadInputException bad) {
                context.output(REJECTS, CatalogRow.of(frame.rejected(bad)));
            }
        }
        if (!kept.isEmpty()) {
            Chunk good = chunk.withFrames(kept);
            out.collect(new FilterPass(
                    ChunkGranule.provisional(
                            good,
                            parts.workflow().site(),
                            SpoolLayout.newSpoolKey(good.granuleKey()),
                            parts.clock().instant()),
                    good,
                    Findings.NONE));
        }
    }

    @Override
    public void close() throws Exception {
        IOUtils.closeAll(decoder, spool);
    }
}
