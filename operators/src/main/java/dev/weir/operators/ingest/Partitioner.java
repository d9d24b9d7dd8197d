package dev.weir.operators.ingest;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.weir.model.camera.CameraEvent;
import dev.weir.model.camera.Chunk;
import dev.weir.model.camera.Frame;
import dev.weir.model.workflow.CameraSpec;
import dev.weir.model.workflow.CollectionId;
import dev.weir.model.workflow.CollectionSpec;
import dev.weir.model.workflow.Workflow;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.PriorityQueue;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.streaming.api.functions.ProcessFunction;
import org.apache.flink.util.Collector;

/**
 * Gathers each camera's stills, and emits them as a chunk when their source closes it. Open chunks are not
 * checkpointed: the inbox holds their frames, and a restored chunk could hold frames that were cataloged after its
 * checkpoint.
 */
public final class Partitioner extends ProcessFunction<CameraEvent, Chunk> {
    /** A chunk with more frames than this is cut. */
    static final int MAX_FRAMES = 10_000;

    private static final long serialVersionUID = 1L;
    private static final Comparator<Frame> OLDEST_FIRST = Comparator.comparing(
                    (Frame frame) -> frame.capture().time())
            .thenComparing(Frame::source)
            .thenComparing(Frame::id);

    private record Camera(CollectionId collection, String name) {}

    private final Workflow workflow;

    /** By the window of the clock that each lies in. A burst may take a part of one, or several. */
    private transient Map<Camera, NavigableMap<Instant, List<Frame>>> open;

    /** The closed chunks that wait for an earlier one of their camera, where a filter needs them in order. */
    private transient Map<Camera, PriorityQueue<Chunk>> waiting;

    public Partitioner(Workflow workflow) {
        this.workflow = workflow;
    }

    @Override
    public void open(OpenContext context) {
        open = new HashMap<>();
        waiting = new HashMap<>();
    }

    @Override
    public void processElement(CameraEvent event, Context context, Collector<Chunk> out) {
        // A restored frame of a collection that has left the workflow stays in the inbox until its return.
        CollectionSpec collection = workflow.collection(event.collection()).orElse(null);
        if (collection == null) {
            return;
        }
        Camera camera = new Camera(event.collection(), event.camera());
        if (!collection.keepsOrder()) {
            gather(event, camera, collection.camera(), out::collect);
            return;
        }
        PriorityQueue<Chunk> closed = waiting.computeIfAbsent(
                camera, first -> new PriorityQueue<>(Comparator.comparing(Partitioner::beginOf)));
        gather(event, camera, collection.camera(), closed::add);
        while (!closed.isEmpty() && !hasOpenFrameBefore(camera, beginOf(closed.element()))) {
            out.collect(closed.remove());
        }
        if (closed.isEmpty()) {
            waiting.remove(camera);
        }
    }

    private boolean hasOpenFrameBefore(Camera camera, Instant time) {
        return open.containsKey(camera)
                && open.get(camera)
                        .firstEntry()
                        .getValue()
                        .get(0)
                        .capture()
                        .time()
                        .isBefore(time);
    }

    private static Instant beginOf(Chunk chunk) {
        return chunk.frames().get(0).capture().time();
    }

    private void gather(CameraEvent event, Camera camera, CameraSpec spec, Consumer<Chunk> out) {
        Frame frame = event.frame();
        if (frame == null) {
            close(camera, spec, requireNonNull(event.closedWindow()), requireNonNull(event.closedThrough()), out);
        } else if (frame.clip() != null) {
            out.accept(new Chunk(
                    camera.collection(), camera.name(), frame.capture().time(), List.of(frame)));
        } else {
            Instant window = spec.windowOf(frame.capture().time());
            List<Frame> frames = open.computeIfAbsent(camera, key -> new TreeMap<>())
                    .computeIfAbsent(window, key -> new ArrayList<>());
            frames.add(frame);
            if (frames.size() >= MAX_FRAMES) {
                close(camera, spec, window, window.plus(spec.chunk()).minusMillis(1), out);
            }
        }
    }

    private void close(Camera camera, CameraSpec spec, Instant start, Instant last, Consumer<Chunk> out) {
        NavigableMap<Instant, List<Frame>> windows = open.get(camera);
        if (windows == null) {
            return;
        }
        Predicate<Frame> within = frame -> !frame.capture().time().isBefore(start)
                && !frame.capture().time().isAfter(last);
        Collection<List<Frame>> touched =
                windows.subMap(spec.windowOf(start), true, last, true).values();
        List<Frame> frames = touched.stream()
                .flatMap(List::stream)
                .filter(within)
                .sorted(OLDEST_FIRST)
                .toList();
        touched.forEach(window -> window.removeIf(within));
        touched.removeIf(List::isEmpty);
        if (windows.isEmpty()) {
            open.remove(camera);
        }
        for (List<Frame> part : Lists.partition(frames, MAX_FRAMES)) {
            out.accept(new Chunk(camera.collection(), camera.name(), start, new ArrayList<>(part)));
        }
    }
}
