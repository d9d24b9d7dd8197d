package dev.weir.filters.run;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import com.google.common.base.Throwables;
import com.google.common.base.Ticker;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.weir.filter.Declaration;
import dev.weir.filter.Filter;
import dev.weir.filter.FilterInput;
import dev.weir.filter.FilterOutput;
import dev.weir.filter.Trait;
import dev.weir.filters.content.GranuleContent;
import dev.weir.filters.worker.FilterFailure;
import dev.weir.model.granule.Blob;
import dev.weir.model.granule.BlobKind;
import dev.weir.model.granule.FilterResult;
import dev.weir.model.granule.Granule;
import dev.weir.model.routing.RouteCondition;
import dev.weir.model.store.FailureText;
import dev.weir.model.workflow.BlobRoute;
import dev.weir.model.workflow.CollectionSpec;
import dev.weir.model.workflow.FilterGraph;
import dev.weir.model.workflow.FilterSpec;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Runs one of a collection's filters on granule after granule, and keeps its worker between them. Whatever the filter
 * does wrong costs only its own result for that granule. One thread uses it.
 */
public final class FilterRunner implements AutoCloseable {
    /** A reject keeps the start and the end of a longer message. */
    private static final int MAX_MESSAGE = 8000;

    private final FilterSpec spec;
    private final CollectionSpec collection;
    private final FilterLoader loader;
    private final Runnable progress;
    private final FilterGraph before;
    private final @Nullable RouteCondition when;
    private final TimeoutBreaker breaker = new TimeoutBreaker(Ticker.systemTicker());

    /** The blobs of this filter that routes name, until it has first given some. */
    private final Set<String> routedBlobs = new TreeSet<>();

    private @Nullable LoadedFilter loaded;

    /** {@code progress} is called again and again while the filter works, on any thread. */
    public FilterRunner(FilterSpec spec, CollectionSpec collection, FilterLoader loader, Runnable progress) {
        this.spec = spec;
        this.collection = collection;
        this.loader = loader;
        this.progress = progress;
        before = collection.allFilters().before(spec);
        Stream.concat(collection.routes().stream(), collection.granules().routes().stream())
                .flatMap(route -> route.blobs().stream())
                .map(BlobRoute::blob)
                .filter(name -> name.startsWith(spec.id() + "/"))
                .forEach(routedBlobs::add);
        when = spec.when() == null ? null : RouteCondition.compile(spec.when(), before);
    }

    /** Returns the findings with this filter's added. It throws only for a fault of a store, or if the thread is interrupted. */
    public Findings run(Granule granule, GranuleContent content, Findings sofar, ResultSpool spool) throws IOException {
        content.leaveOut(sofar.badFrames());
        if (content.sources().isEmpty() && granule.footage() != null) {
            return sofar;
        }
        if (sofar.results().stream()
                .anyMatch(result ->
                        result.isMissing() && before.find(result.filterId()).isPresent())) {
            return sofar.lacking(missing(FilterResult.Status.BLOCKED), null);
        }
        try {
            return runOrRepeat(granule, content, sofar, spool).without(content.badFrames());
        } catch (FilterFailure failure) {
            String message = StringUtils.abbreviateMiddle(
                    spec.id() + " failed: " + failure.getMessage().strip(), "\n...\n", MAX_MESSAGE);
            LoggerFactory.getLogger(FilterRunner.class)
                    .warn(
                            "On {}, {}",
                            granule.key().granuleId(),
                            CharMatcher.javaIsoControl()
                                    .replaceFrom(FailureText.describe(new IOException(message)), ' '));
            return sofar.lacking(missing(FilterResult.Status.FAILED), message).without(content.badFrames());
        }
    }

    @Override
    public void close() {
        if (loaded != null) {
            loaded.close();
            loaded = null;
        }
    }

    /** A filter gets a second try if the first met a bad still, which is then left out, or a signal that was meant for Weir. */
    private Findings runOrRepeat(Granule granule, GranuleContent content, Findings sofar, ResultSpool spool)
            throws IOException {
        // A granule that needs no worker says nothing of whether that hangs.
        if (loaded != null && !isWanted(granule, sofar)) {
            return skipped(loaded, sofar);
        }
        String camera = granule.footage() == null ? "" : granule.footage().camera();
        int known = content.badFrames().size();
        breaker.begin(camera);
        try {
            Findings after = runOnce(granule, content, sofar, spool);
            breaker.end(camera, false);
            return after;
        } catch (FilterFailure failure) {
            breaker.end(camera, failure.kind() == FilterFailure.Cause.TIMEOUT);
            if (content.kind() == GranuleContent.Kind.STILLS
                    && content.badFrames().size() > known) {
                content.findBadStills();
                content.leaveOut(content.badFrames());
            } else if (failure.kind() != FilterFailure.Cause.SIGNAL) {
                throw failure;
            }
            return runOnce(granule, content, sofar, spool);
        }
    }

    private Findings runOnce(Granule granule, GranuleContent content, Findings sofar, ResultSpool spool)
            throws IOException {
        LoadedFilter filter = ready();
        Declaration declared = filter.declared();
        if (!isWanted(granule, sofar)) {
            return skipped(filter, sofar);
        }
        CameraState state = declared.has(Trait.STATE) && granule.footage() != null
                ? spool.stateOf(spec.id(), filter.fingerprint())
                : null;
        ResultCollector out = new ResultCollector(spec.id(), declared, granule);
        apply(
                filter.filter(),
                new LocalInput(
                        granule, content, progress, before, sofar, spool, state == null ? new byte[0] : state.bytes()),
                out,
                content);
        if (spool.isReprocessing() && !out.rejected.isEmpty()) {
            // Stored footage cannot be rejected, and a result without the frame would be wrong.
            throw new FilterFailure(
                    out.rejected.get(0).name() + ": " + out.rejected.get(0).message());
        }
        List<Blob> blobs = new ArrayList<>();
        for (Map.Entry<String, byte[]> blob : out.blobs.entrySet()) {
            blobs.add(spool.put(
                    storedName(blob.getKey(), granule, sofar),
                    BlobKind.DERIVED,
                    bytes -> bytes.write(blob.getValue())));
        }
        noteMisspeltRoutes(blobs);
        if (state != null) {
            spool.save(state, requireNonNullElse(out.state, state.bytes()));
        }
        return sofar.having(out.result(filter.fingerprint()), declared, out.detections, blobs)
                .without(out.rejected);
    }

    /** A store's fault comes first, even if the filter has caught it. */
    public static void apply(Filter filter, FilterInput input, FilterOutput out, GranuleContent content)
            throws IOException {
        try {
            filter.apply(input, out);
        } catch (Exception thrown) {
            content.rethrowFault();
            if (Thread.currentThread().isInterrupted()) {
                throw new InterruptedIOException();
            }
            throw thrown instanceof FilterFailure failure
                    ? failure
                    : new FilterFailure(Throwables.getStackTraceAsString(thrown));
        }
        content.rethrowFault();
    }

    /** The first {@code thumbnail.jpg} of a chunk is the chunk's own. */
    private String storedName(String name, Granule granule, Findings sofar) {
        boolean isThumbnail = name.equals(Blob.THUMBNAIL)
                && granule.footage() != null
                && sofar.blobs().stream().noneMatch(blob -> blob.plainName().equals(name));
        return isThumbnail ? name : spec.id() + "/" + name;
    }

    private boolean isWanted(Granule granule, Findings sofar) {
        return when == null || when.matches(granule.with(sofar.summary(), List.of()), sofar.columnsOf(before));
    }

    private Findings skipped(LoadedFilter filter, Findings sofar) {
        return sofar.having(
                FilterResult.empty(spec.id(), filter.fingerprint(), FilterResult.Status.SKIPPED),
                filter.declared(),
                List.of(),
                List.of());
    }

    private LoadedFilter ready() throws IOException {
        if (loaded == null || !loaded.isUsable()) {
            close();
            loaded = loader.load(spec, collection);
            loaded.showLifeWith(progress);
        }
        requireFit(spec.declared(), loaded.declared());
        return loaded;
    }

    /** Its code may have changed since the job checked it. Only further columns can do no harm. */
    private static void requireFit(Declaration checked, Declaration now) throws FilterFailure {
        Set<String> retyped = Sets.union(
                Maps.difference(checked.columns(), now.columns())
                        .entriesDiffering()
                        .keySet(),
                Maps.difference(checked.rows(), now.rows()).entriesDiffering().keySet());
        if (!retyped.isEmpty() || !checked.traits().equals(now.traits())) {
            throw new FilterFailure("since the job started, it has changed "
                    + (retyped.isEmpty() ? "its traits" : "the type of " + String.join(", ", retyped))
                    + "; run weir check, and restart the job");
        }
    }

    /** A blob may come only now and then, so a route that names another is no error. */
    private void noteMisspeltRoutes(List<Blob> given) {
        List<String> names = Lists.transform(given, Blob::plainName);
        if (!given.isEmpty()) {
            for (String routed : Iterables.filter(routedBlobs, name -> !names.contains(name))) {
                loader.log()
                        .accept(spec.id() + ": a route names the blob " + routed + ", and the filter gave only "
                                + String.join(", ", names));
            }
            routedBlobs.clear();
        }
    }

    private FilterResult missing(FilterResult.Status status) {
        return FilterResult.empty(spec.id(), loaded == null ? "" : loaded.fingerprint(), status);
    }
}
