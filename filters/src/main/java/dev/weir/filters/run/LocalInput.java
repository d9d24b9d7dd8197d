package dev.weir.filters.run;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ListMultimap;
import dev.weir.filter.Declaration;
import dev.weir.filter.FilterFrame;
import dev.weir.filter.FilterInput;
import dev.weir.filter.FrameObject;
import dev.weir.filter.GranuleFile;
import dev.weir.filter.PixelRequest;
import dev.weir.filter.Pixels;
import dev.weir.filters.content.GranuleContent;
import dev.weir.filters.content.Moment;
import dev.weir.filters.value.FilterValues;
import dev.weir.model.granule.Blob;
import dev.weir.model.granule.FilterResult;
import dev.weir.model.granule.Granule;
import dev.weir.model.vision.DetectedObject;
import dev.weir.model.workflow.FilterGraph;
import dev.weir.model.workflow.FilterSpec;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.commons.io.function.IOFunction;

/** The granule as one filter sees it: its content, and what the filters that it comes after have given. */
public final class LocalInput implements FilterInput {
    private final Header header;
    private final GranuleContent content;
    private final Runnable progress;

    private Supplier<Map<String, Result>> results = Map::of;
    private ListMultimap<Map.Entry<String, Instant>, FrameObject> detections = ImmutableListMultimap.of();
    private IOFunction<String, Optional<InputStream>> blobs = name -> Optional.empty();
    private byte[] state = new byte[0];

    /** With no earlier results and no state. {@code progress} is called for each frame that is asked for. */
    public LocalInput(Header header, GranuleContent content, Runnable progress) {
        this.header = header;
        this.content = content;
        this.progress = progress;
    }

    /** With what these earlier filters have given, and with the camera's state. */
    LocalInput(
            Granule granule,
            GranuleContent content,
            Runnable progress,
            FilterGraph before,
            Findings findings,
            ResultSpool spool,
            byte[] state) {
        this(
                new Header(
                        granule.key().collection(),
                        granule.key().version(),
                        granule.key().granuleId(),
                        granule.footage() == null ? null : granule.footage().camera(),
                        granule.timeline().beginTime(),
                        granule.timeline().endTime()),
                content,
                progress);
        this.state = state;
        List<String> ids = before.ids();
        results = Suppliers.memoize(() -> resultsOf(before, findings));
        detections = findings.detections().stream()
                .filter(seen -> ids.contains(seen.filterId()))
                .collect(ImmutableListMultimap.toImmutableListMultimap(
                        seen -> placeOf(seen.frame(), seen.frameTime()), seen -> objectOf(seen.object())));
        blobs = name -> ids.stream().anyMatch(id -> name.startsWith(id + "/"))
                ? openBlob(name, findings, spool)
                : Optional.empty();
    }

    @Override
    public Header header() {
        return header;
    }

    @Override
    public Optional<FilterFrame> frame(int index) throws IOException {
        progress.run();
        return content.frame(index)
                .map(moment ->
                        new LocalFrame(index, moment, detections.get(placeOf(moment.name(), moment.time())), content));
    }

    @Override
    public List<GranuleFile> files() throws IOException {
        return content.localFiles();
    }

    @Override
    public InputStream open(String name) throws IOException {
        Optional<InputStream> own = content.open(name);
        return own.isPresent()
                ? own.get()
                : blobs.apply(name)
                        .orElseThrow(() -> new NoSuchFileException(
                                name, null, "the granule has no such file, and no earlier filter such a blob"));
    }

    @Override
    public Map<String, Result> results() {
        return results.get();
    }

    @Override
    public byte[] state() {
        return state.clone();
    }

    /** The chunk's own thumbnail is stored without its filter's id. */
    private static Optional<InputStream> openBlob(String name, Findings findings, ResultSpool spool)
            throws IOException {
        Optional<InputStream> blob = spool.open(name, findings.blobs());
        return blob.isEmpty() && name.endsWith("/" + Blob.THUMBNAIL)
                ? spool.open(Blob.THUMBNAIL, findings.blobs())
                : blob;
    }

    private static Map<String, Result> resultsOf(FilterGraph before, Findings findings) {
        Map<String, Result> all = new LinkedHashMap<>();
        for (FilterSpec filter : before.filters()) {
            Declaration types = filter.declared();
            findings.resultOf(filter.id())
                    .filter(result -> result.status() == FilterResult.Status.OK)
                    .ifPresent(result -> all.put(
                            filter.id(),
                            new Result(
                                    types,
                                    FilterValues.read(FilterValues.parse(result.columns()), types.columns()),
                                    FilterValues.readRows(FilterValues.parse(result.rows()), types.rows()))));
        }
        return all;
    }

    /** The catalog keeps times to the microsecond. */
    private static Map.Entry<String, Instant> placeOf(String frame, Instant time) {
        return Map.entry(frame, time.truncatedTo(ChronoUnit.MICROS));
    }

    private static FrameObject objectOf(DetectedObject found) {
        return new FrameObject(found.label(), found.confidence(), found.x(), found.y(), found.width(), found.height());
    }

    private record LocalFrame(int index, Moment moment, List<FrameObject> detections, GranuleContent content)
            implements FilterFrame {
        @Override
        public String name() {
            return moment.name();
        }

        @Override
        public Instant time() {
            return moment.time();
        }

        @Override
        public Pixels pixels(PixelRequest request) throws IOException {
            return content.pixels(moment, request);
        }
    }
}
