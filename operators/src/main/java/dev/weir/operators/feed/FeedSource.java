package dev.weir.operators.feed;

import dev.weir.model.feed.Feed;
import java.util.List;
import java.util.function.Function;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.java.typeutils.ResultTypeQueryable;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.jspecify.annotations.Nullable;

/** A source with one split, which is the feed's position. Run it with a parallelism of 1. */
public final class FeedSource<T> implements Source<T, FeedSplit, Boolean>, ResultTypeQueryable<T> {
    private static final long serialVersionUID = 1L;

    private final Class<T> type;
    private final Feed.Opener<T> opener;
    private final boolean givesMarkers;

    private FeedSource(Class<T> type, Feed.Opener<T> opener, boolean givesMarkers) {
        this.type = type;
        this.opener = opener;
        this.givesMarkers = givesMarkers;
    }

    /** The feed whose markers are the job's watermarks. */
    public static <T> FeedSource<T> withMarkers(Class<T> type, Feed.Opener<T> opener) {
        return new FeedSource<>(type, opener, true);
    }

    /** A feed that never holds a watermark back. */
    public static <T> FeedSource<T> withoutMarkers(Class<T> type, Feed.Opener<T> opener) {
        return new FeedSource<>(type, opener, false);
    }

    @Override
    public TypeInformation<T> getProducedType() {
        return TypeInformation.of(type);
    }

    @Override
    public Boundedness getBoundedness() {
        return Boundedness.CONTINUOUS_UNBOUNDED;
    }

    @Override
    public SourceReader<T, FeedSplit> createReader(SourceReaderContext context) {
        return new FeedReader<>(opener, givesMarkers, context.metricGroup());
    }

    @Override
    public SplitEnumerator<FeedSplit, Boolean> createEnumerator(SplitEnumeratorContext<FeedSplit> context) {
        return new Enumerator(context, false);
    }

    @Override
    public SplitEnumerator<FeedSplit, Boolean> restoreEnumerator(
            SplitEnumeratorContext<FeedSplit> context, Boolean assigned) {
        return new Enumerator(context, assigned);
    }

    @Override
    public SimpleVersionedSerializer<FeedSplit> getSplitSerializer() {
        return new BytesSerializer<>(FeedSplit::position, FeedSplit::new);
    }

    @Override
    public SimpleVersionedSerializer<Boolean> getEnumeratorCheckpointSerializer() {
        return new BytesSerializer<>(assigned -> new byte[assigned ? 1 : 0], bytes -> bytes.length > 0);
    }

    private record BytesSerializer<V>(Function<V, byte[]> write, Function<byte[], V> read)
            implements SimpleVersionedSerializer<V> {
        @Override
        public int getVersion() {
            return 1;
        }

        @Override
        public byte[] serialize(V value) {
            return write.apply(value);
        }

        @Override
        public V deserialize(int version, byte[] serialized) {
            return read.apply(serialized);
        }
    }

    /** Hands the split to the first reader, unless that reader has it from a checkpoint. */
    private static final class Enumerator implements SplitEnumerator<FeedSplit, Boolean> {
        private final SplitEnumeratorContext<FeedSplit> context;
        private boolean assigned;

        Enumerator(SplitEnumeratorContext<FeedSplit> context, boolean assigned) {
            this.context = context;
            this.assigned = assigned;
        }

        @Override
        public void addReader(int subtask) {
            if (subtask == 0 && !assigned) {
                assigned = true;
                context.assignSplit(new FeedSplit(new byte[0]), subtask);
            }
        }

        @Override
        public void addSplitsBack(List<FeedSplit> splits, int subtask) {
            assigned &= splits.isEmpty();
        }

        @Override
        public Boolean snapshotState(long checkpointId) {
            return assigned;
        }

        @Override
        public void start() {}

        @Override
        public void handleSplitRequest(int subtask, @Nullable String host) {}

        @Override
        public void close() {}
    }
}
