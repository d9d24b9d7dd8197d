package dev.weir.operators.ingest;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import dev.weir.filters.content.BadFrame;
import dev.weir.filters.content.ClipSurvey;
import dev.weir.filters.run.Findings;
import dev.weir.filters.run.ResultSpool;
import dev.weir.model.camera.Chunk;
import dev.weir.model.camera.ChunkGranule;
import dev.weir.model.camera.Frame;
import dev.weir.model.camera.PrimaryBlob;
import dev.weir.model.catalog.CatalogRow;
import dev.weir.model.feed.JobReading;
import dev.weir.model.granule.Blob;
import dev.weir.model.granule.BlobKind;
import dev.weir.model.granule.DetectionSummary;
import dev.weir.model.granule.Granule;
import dev.weir.model.granule.GranuleFlag;
import dev.weir.model.reject.BadInputException;
import dev.weir.model.vision.Detection;
import dev.weir.operators.ReadingMetrics;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.streaming.api.functions.ProcessFunction;
import org.apache.flink.util.Collector;
import org.apache.flink.util.IOUtils;

/**
 * The step after a granule's filters. Of a chunk, it rejects the frames that they have found bad, and writes the tar of
 * the other stills or the clip to the spool, with the detections. A satellite granule's files are there already.
 */
public final class Packer extends ProcessFunction<FilterPass, FilterPass> {
    private static final long serialVersionUID = 1L;

    private final IngestParts parts;

    private transient OpenContent content;
    private transient AtomicLong packed;

    public Packer(IngestParts parts) {
        this.parts = parts;
    }

    @Override
    public void open(OpenContext context) {
        content = OpenContent.ofThisThread(parts);
        packed = ReadingMetrics.number(getRuntimeContext().getMetricGroup(), JobReading.FRAMES_DETECTED);
    }

    @Override
    public void processElement(FilterPass pass, Context context, Collector<FilterPass> out) throws IOException {
        Chunk chunk = pass.chunk();
        Findings findings = pass.findings();
        Optional<ClipSurvey> clip = Optional.empty();
        if (chunk != null && chunk.video().isPresent() && findings.badFrames().isEmpty()) {
            clip = content.of(pass).surveyClip();
            findings = findings.without(content.of(pass).badFrames());
        }
        content.release();
        if (chunk == null) {
            out.collect(new FilterPass(
                    pass.granule()
                            .with(DetectionSummary.NONE, findings.blobs())
                            .processedAt(parts.clock().instant()),
                    null,
                    findings));
            return;
        }
        Map<String, BadFrame> bad = Maps.uniqueIndex(findings.badFrames(), BadFrame::name);
        Map<String, Frame> kept = new LinkedHashMap<>();
        for (int i = 0; i < chunk.frames().size(); i++) {
            Frame frame = chunk.frames().get(i);
            String name = pass.granule().inputs().get(i).name();
            BadFrame fault = bad.get(name);
            if (fault != null) {
                context.output(
                        DataReader.REJECTS,
                        CatalogRow.of(frame.rejected(new BadInputException(fault.code(), fault.message()))));
            } else {
                kept.put(
                        name,
                        clip.map(ClipSurvey::undamaged).orElse(true) ? frame : frame.flagged(GranuleFlag.UNDECODABLE));
            }
        }
        if (kept.isEmpty()) {
            new ResultSpool(content.spool, pass.granule()).discard(findings.blobs());
        } else {
            out.collect(pack(pass.granule(), chunk, kept, clip, findings));
        }
    }

    @Override
    public void close() throws Exception {
        IOUtils.closeAll(content);
    }

    /** {@code kept} has the frames by the names that the filters knew. The id, and a name that two frames shared, change with a bad frame. */
    private FilterPass pack(
            Granule provisional, Chunk whole, Map<String, Frame> kept, Optional<ClipSurvey> clip, Findings findings)
            throws IOException {
        Chunk chunk = whole.withFrames(List.copyOf(kept.values()));
        PrimaryBlob primary = new PrimaryBlob(chunk);
        ResultSpool spool = new ResultSpool(content.spool, provisional);
        Blob footage = spool.put(primary.name(), BlobKind.PRIMARY, out -> primary.write(this::copyStaged, out));
        int frames = clip.map(ClipSurvey::frames).orElse(kept.size());
        Granule granule = ChunkGranule.of(
                chunk,
                provisional.site(),
                provisional.spoolKey(),
                frames,
                clip.map(ClipSurvey::lastMillis).orElse(0L),
                footage,
                parts.clock().instant());

        Map<String, String> names = new HashMap<>();
        Streams.forEachPair(
                kept.keySet().stream(), primary.inputs().stream(), (known, input) -> names.put(known, input.name()));
        List<Detection> detections = findings.detections().stream()
                .map(seen -> new Detection(
                        granule.key(),
                        seen.camera(),
                        requireNonNull(names.get(seen.frame())),
                        seen.frameTime(),
                        seen.object(),
                        seen.filterId()))
                .toList();
        List<Blob> derived = new ArrayList<>(findings.blobs());
        if (findings.detected()) {
            byte[] parquet = parts.detectionsFormat()
                    .encode(detections, granule.site(), parts.clock().instant());
            derived.add(0, spool.put(Blob.DETECTIONS, BlobKind.DERIVED, out -> out.write(parquet)));
        }
        packed.addAndGet(frames);
        return new FilterPass(granule.with(findings.summary(), derived), chunk, findings.withDetections(detections));
    }

    /** A frame that goes bad this late fails the job; after the restart the DataReader rejects it. */
    private void copyStaged(Frame frame, OutputStream out) throws IOException {
        try {
            StagedFrames.copy(content.spool, frame, out);
        } catch (BadInputException bad) {
            throw new IOException(frame.source() + ": " + bad.getMessage(), bad);
        }
    }
}
