package dev.weir.operators.ingest;

import com.google.common.primitives.Longs;
import dev.weir.model.camera.Chunk;
import dev.weir.model.workflow.CollectionSpec;
import dev.weir.model.workflow.Workflow;
import java.util.HashMap;
import java.util.Map;

/**
 * Sends each chunk to the instance of the filters that has had the fewest frames so far. Taking turns could send all
 * chunks of a busy camera to one, and all those of a quiet camera to another. A camera whose chunks must stay in order
 * keeps the instance that it got first.
 */
public final class ChunkSpreader implements org.apache.flink.api.common.functions.Partitioner<ChunkSpreader.Load> {
    private static final long serialVersionUID = 1L;

    /** What a chunk weighs. {@code lane} names its camera if its order matters, and is otherwise empty. */
    public record Load(int frames, String lane) {
        public static Load of(Chunk chunk, Workflow workflow) {
            boolean ordered = workflow.collection(chunk.collection())
                    .filter(CollectionSpec::keepsOrder)
                    .isPresent();
            return new Load(chunk.frameCount(), ordered ? chunk.collection().flat() + chunk.camera() : "");
        }
    }

    private final Map<String, Integer> lanes = new HashMap<>();
    private long[] framesGiven = new long[0];

    @Override
    public int partition(Load load, int instances) {
        if (framesGiven.length != instances) {
            framesGiven = new long[instances];
        }
        int chosen = load.lane().isEmpty() ? leastLoaded() : lanes.computeIfAbsent(load.lane(), first -> leastLoaded());
        framesGiven[chosen] += load.frames();
        return chosen;
    }

    private int leastLoaded() {
        return Longs.indexOf(framesGiven, Longs.min(framesGiven));
    }
}
