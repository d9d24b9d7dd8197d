package dev.weir.connectors.inbox;

import com.google.common.primitives.Ints;
import dev.weir.model.camera.Clip;
import dev.weir.model.camera.Frame;
import dev.weir.model.store.BlobStore;
import dev.weir.model.store.Recipe;
import dev.weir.model.store.SpoolLayout;
import dev.weir.model.workflow.CollectionId;
import dev.weir.model.workflow.Workflow;
import dev.weir.storage.spool.BlobShedder;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Tells a source of frames when to pause. No operator may wait for space, since that would block the commit that frees
 * it. So a source accepts a frame only when the spool has room for all that will be made of it.
 */
public final class SpoolGate {
    /** A frame's tar headers, its description in the inbox and its detections. */
    private static final long FRAME_OVERHEAD = 3 << 10;
    /** A chunk's thumbnail, and the fixed parts of its tar and Parquet files. */
    private static final long CHUNK_OVERHEAD = 48 << 10;

    private static final Duration MAX_AGE = Duration.ofSeconds(5);

    /** Longer than a frame takes from its detection to the read-back. */
    private static final Duration RUN_AHEAD = Duration.ofSeconds(8);

    private final BlobStore spool;
    private final @Nullable Long capacity;
    private final String inbox;
    private final int sources;
    private final Clock clock;
    private final BlobShedder shedder;
    /** The first frame of each chunk that is still in the inbox. */
    private final Set<String> chunks = new HashSet<>();

    private final Map<String, Clip> clips = new HashMap<>();

    /** How many frames have left the inbox lately, by when that was seen. */
    private final Map<Instant, Integer> cataloged = new HashMap<>();

    private int framesInInbox;
    private long allowance;
    private boolean nothingToDrain;
    private long blobBytes;

    /** What the spool can hold in all. */
    private long totalBytes;

    /** How many bytes were missing at the last measurement, until {@link #makeRoom} has acted on it. */
    private long shortfall;

    private Instant measuredAt = Instant.MIN;
    private Duration measureCost = Duration.ZERO;

    /** All the workflow's collections share the spool, so this one takes only its part of the room that it finds. */
    public SpoolGate(BlobStore spool, Workflow workflow, CollectionId collection, Clock clock) {
        this.spool = spool;
        this.capacity = workflow.spool().capacityBytes();
        this.inbox = SpoolLayout.inbox(collection);
        this.sources = workflow.collections().size();
        this.clock = clock;
        this.shedder = new BlobShedder(spool);
    }

    /** This source's frames that are not cataloged yet, as of the last listing. */
    public int framesInInbox() {
        return framesInInbox;
    }

    /** How far a source may run ahead: by a few seconds of the detectors' work, where those are fast. */
    public int mostInFlight() {
        // The upper limit is for repeated frames, which leave the inbox much faster than any detector works.
        return Ints.constrainToRange(
                cataloged.values().stream().mapToInt(Integer::intValue).sum(),
                ChunkRules.FRAMES_IN_FLIGHT,
                4 * ChunkRules.FRAMES_IN_FLIGHT);
    }

    /** As {@link #framesInInbox}, with each clip counted as the stills that it is worth. */
    public int workInInbox(double detectFps) {
        return framesInInbox
                + clips.values().stream()
                        .mapToInt(clip -> clip.work(detectFps) - 1)
                        .sum();
    }

    public Set<String> listInbox() throws IOException {
        Set<String> keys = new HashSet<>();
        spool.list(inbox, entry -> keys.add(entry.key()));
        Instant now = clock.instant();
        if (framesInInbox > keys.size()) {
            cataloged.merge(now, framesInInbox - keys.size(), Integer::sum);
            // Those frames have become blobs, which the last measurement may not have seen.
            nothingToDrain = false;
        }
        cataloged.keySet().removeIf(time -> Duration.between(time, now).abs().compareTo(RUN_AHEAD) > 0);
        framesInInbox = keys.size();
        chunks.retainAll(keys);
        clips.keySet().retainAll(keys);
        return keys;
    }

    /** Whether a frame fits. One that is larger than the whole capacity is let in when the spool is empty. */
    public boolean hasRoom(long frameBytes, boolean startsChunk) throws IOException {
        return hasRoom(frameBytes, startsChunk, 0);
    }

    /** For a batch: {@code reserved} is the {@link #cost} of the frames that were let in and are not staged yet. */
    public boolean hasRoom(long frameBytes, boolean startsChunk, long reserved) throws IOException {
        long cost = reserved + cost(frameBytes, startsChunk);
        Duration age = Duration.between(measuredAt, clock.instant()).abs();
        // Listing a long backlog is slow; spend at most a tenth of the time on it.
        boolean worthAnotherLook = cost > allowance || age.compareTo(MAX_AGE) > 0;
        if (worthAnotherLook && age.compareTo(measureCost.multipliedBy(10)) >= 0) {
            measure(cost);
        }
        return cost <= allowance
                || (reserved == 0 && nothingToDrain && framesInInbox == 0 && cost <= spool.roomBytes());
    }

    /** After {@link #hasRoom} has said no: whether dropping blobs could never make room for it. */
    public boolean needsEmptySpool(long frameBytes) {
        return cost(frameBytes, true) > totalBytes / sources;
    }

    /** Whether the spool, though too full for a frame, holds no blob whose transfer would make room. */
    public boolean nothingToDrain() {
        return nothingToDrain;
    }

    /**
     * Call this after {@link #hasRoom} has said no. It drops blobs if they fill the spool, and not if the frames on
     * their way to the catalog do. It frees at least a tenth, so that reading goes on at full speed, and tells
     * {@code dropped} the key and the recipe of each blob.
     */
    public void makeRoom(boolean framesInFlight, BiConsumer<String, Recipe> dropped) throws IOException {
        if (shortfall > 0 && (!framesInFlight || blobBytes > totalBytes / 2)) {
            allowance += shedder.shed(Math.max(shortfall, totalBytes / 10), dropped) / sources;
        }
        shortfall = 0;
    }

    public void admitted(Frame frame, boolean startsChunk) {
        allowance -= cost(frame.sizeBytes(), startsChunk);
        framesInInbox++;
        if (frame.clip() != null) {
            clips.put(SpoolLayout.staged(frame), frame.clip());
        }
        if (startsChunk) {
            chunks.add(SpoolLayout.staged(frame));
        }
    }

    private void measure(long wanted) throws IOException {
        Instant start = clock.instant();
        // The inbox is listed first, so that a frame that becomes a blob meanwhile is counted twice, not missed.
        List<BlobStore.Entry> staged = spool.list(SpoolLayout.INBOX);
        long stagedBytes = staged.stream().mapToLong(BlobStore.Entry::sizeBytes).sum();
        long promised = stagedBytes + staged.size() * FRAME_OVERHEAD + chunks.size() * CHUNK_OVERHEAD * sources;
        long room = spool.roomBytes();
        nothingToDrain = false;
        // The blobs matter where they count against a capacity, or where the disk itself is full.
        if (capacity != null || (room - promised) / sources < wanted) {
            AtomicLong listed = new AtomicLong();
            spool.list(SpoolLayout.BLOBS, entry -> listed.addAndGet(entry.sizeBytes()));
            blobBytes = listed.get();
            room = capacity == null ? room : Math.min(room, capacity - blobBytes - stagedBytes);
            totalBytes = blobBytes + stagedBytes + room;
            nothingToDrain = blobBytes == 0;
        }
        allowance = (room - promised) / sources;
        shortfall = allowance >= wanted ? 0 : (wanted - allowance) * sources;
        measuredAt = clock.instant();
        measureCost = Duration.between(start, measuredAt);
    }

    /** A frame lies in the inbox and in its chunk's tar until the chunk is cataloged. */
    public static long cost(long frameBytes, boolean startsChunk) {
        return 2 * frameBytes + FRAME_OVERHEAD + (startsChunk ? CHUNK_OVERHEAD : 0);
    }
}
