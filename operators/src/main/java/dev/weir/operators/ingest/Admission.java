package dev.weir.operators.ingest;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import dev.weir.model.camera.CameraEvent;
import dev.weir.model.camera.Frame;
import dev.weir.model.catalog.CatalogRow;
import dev.weir.model.feed.Reading;
import dev.weir.model.reject.BadInputException;
import dev.weir.model.reject.Reject;
import dev.weir.model.reject.RejectCode;
import dev.weir.model.store.BlobStore;
import dev.weir.model.store.SpoolLayout;
import dev.weir.model.store.Stores;
import dev.weir.model.workflow.CollectionId;
import dev.weir.operators.Markers;
import dev.weir.operators.Readings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.functions.co.KeyedCoProcessFunction;
import org.apache.flink.util.Collector;
import org.apache.flink.util.OutputTag;

/**
 * Lets each input through once. What is cataloged or rejected it learns from the read-back alone, and it admits nothing
 * until that has caught up; so it is right with any state, old or none. It also clears the inbox of what is settled.
 */
public final class Admission extends KeyedCoProcessFunction<String, CameraEvent, Settled, CameraEvent> {
    public static final OutputTag<CatalogRow> REJECTS =
            new OutputTag<>("refused", TypeInformation.of(CatalogRow.class));

    private static final long serialVersionUID = 1L;

    private static final String KNOWN_IN_PIECES = "The video is cataloged in pieces that lack a part of it, or that do"
            + " not all decode. To store it whole as well: weir rejects redrive";

    private final Stores stores;

    private transient MapState<String, Integer> settledAttempts;
    /** The rejects and losses that wait for the read-back. A source reports those once. */
    private transient ListState<CameraEvent> early;
    /** The frames and closings that wait, by key. Not state: a restored frame may have lost its entry to a power cut. */
    private transient ListMultimap<String, CameraEvent> earlyFootage;
    /** Not state: after a restart nothing is under way, and the inbox delivers again what was. */
    private transient Map<String, Frame> underWay;

    private transient Set<String> rejectsUnderWay;
    private transient BlobStore spool;
    private transient AtomicLong admitted;
    private transient AtomicLong known;

    public Admission(Stores stores) {
        this.stores = stores;
    }

    public static String keyOf(CameraEvent event) {
        return key(event.collection(), event.camera());
    }

    static String key(CollectionId collection, String camera) {
        return collection.flat() + camera;
    }

    @Override
    public void open(OpenContext context) {
        settledAttempts = getRuntimeContext().getMapState(new MapStateDescriptor<>("settled", Types.STRING, Types.INT));
        early = getRuntimeContext().getListState(new ListStateDescriptor<>("early", CameraEvent.class));
        earlyFootage = ArrayListMultimap.create();
        underWay = new HashMap<>();
        rejectsUnderWay = new HashSet<>();
        spool = stores.spool();
        admitted = Readings.number(getRuntimeContext().getMetricGroup(), Reading.FRAMES_ADMITTED);
        known = Readings.number(getRuntimeContext().getMetricGroup(), Reading.FRAMES_KNOWN);
    }

    @Override
    public void processElement1(CameraEvent event, Context context, Collector<CameraEvent> out) throws Exception {
        if (Markers.caughtUp(context.timerService().currentWatermark())) {
            decide(event, context, out);
            return;
        }
        if (event.reject() == null && event.loss() == null) {
            earlyFootage.put(context.getCurrentKey(), event);
        } else {
            early.add(event);
        }
        context.timerService().registerEventTimeTimer(Markers.NEXT);
    }

    @Override
    public void onTimer(long time, OnTimerContext context, Collector<CameraEvent> out) throws Exception {
        if (Markers.caughtUp(context.timerService().currentWatermark())) {
            for (CameraEvent event : Iterables.concat(early.get(), earlyFootage.removeAll(context.getCurrentKey()))) {
                decide(event, context, out);
            }
            early.clear();
        }
    }

    @Override
    public void processElement2(Settled settled, Context context, Collector<CameraEvent> out) throws Exception {
        if (settled.lostBlob() != null) {
            spool.delete(SpoolLayout.recipe(settled.lostBlob()));
        }
        List<Frame> released = new ArrayList<>();
        for (String id : settled.inputIds()) {
            if (settled.attempt() >= Settled.PURGED || settled.attempt() > settledAttempt(id)) {
                settledAttempts.put(id, settled.attempt());
            } else if (settled.attempt() == Settled.FORGOTTEN && settledAttempt(id) == Settled.PURGED) {
                // Otherwise it has been cataloged anew, and that row was read first.
                settledAttempts.remove(id);
            }
            rejectsUnderWay.remove(settled.key() + id + settled.attempt());
            Frame frame = underWay.get(settled.key() + id);
            if (frame != null && frame.attempt() <= settled.attempt()) {
                released.add(frame);
                underWay.remove(settled.key() + id);
            }
        }
        // The marker goes first: while it exists, recovery takes the frames to be in the inbox.
        if (settled.spoolKey() != null && !released.isEmpty()) {
            spool.delete(SpoolLayout.packing(settled.spoolKey()));
        }
        spool.deleteAll(released.stream().map(SpoolLayout::staged).toList());
    }

    @Override
    public void close() throws IOException {
        if (spool != null) {
            spool.close();
        }
    }

    private void decide(CameraEvent event, Context context, Collector<CameraEvent> out) throws Exception {
        Frame frame = event.frame();
        Reject reject = event.reject();
        if (event.loss() != null) {
            context.output(REJECTS, CatalogRow.of(event.loss()));
        } else if (reject != null) {
            refuse(reject, keyOf(event), context);
        } else if (frame != null && isKnownInPieces(frame)) {
            refuse(
                    frame.rejected(new BadInputException(RejectCode.INCOMPLETE_PIECES, KNOWN_IN_PIECES)),
                    keyOf(event),
                    context);
            spool.delete(SpoolLayout.staged(frame));
        } else if (frame == null || admit(frame, keyOf(event) + frame.id())) {
            out.collect(event);
        }
    }

    private void refuse(Reject reject, String camera, Context context) throws Exception {
        if (reject.attempt() > settledAttempt(reject.inputId())
                && rejectsUnderWay.add(camera + reject.inputId() + reject.attempt())) {
            context.output(REJECTS, CatalogRow.of(reject));
        }
    }

    private boolean admit(Frame frame, String key) throws Exception {
        Frame twin = underWay.get(key);
        if (twin == null && frame.attempt() > settledAttempt(frame.id())) {
            underWay.put(key, frame);
            admitted.addAndGet(frame.count());
            return true;
        }
        // A twin of the same attempt shares the inbox entry, and still needs it.
        if (twin == null || twin.attempt() != frame.attempt()) {
            spool.delete(SpoolLayout.staged(frame));
        }
        if (twin == null || !twin.source().equals(frame.source())) {
            known.addAndGet(frame.count());
        }
        return false;
    }

    /** Whether the first release cataloged this video in pieces, where this one would store it whole. A redrive does so. */
    private boolean isKnownInPieces(Frame frame) throws Exception {
        List<String> pieces = frame.clip() == null || frame.attempt() > 1
                ? List.of()
                : frame.clip().pieceIds();
        String camera = key(frame.collection(), frame.capture().camera());
        for (String piece : pieces) {
            if (frame.attempt() > settledAttempt(piece) && !underWay.containsKey(camera + piece)) {
                return false;
            }
        }
        return !pieces.isEmpty() && !underWay.containsKey(camera + frame.id());
    }

    private int settledAttempt(String inputId) throws Exception {
        return requireNonNullElse(settledAttempts.get(inputId), 0);
    }
}
