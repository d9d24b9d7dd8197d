package dev.weir.job;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The format of the job's Flink state, which is a part of every uid. No operator claims state of another format, so
 * Flink sets all of it aside together, and the job rebuilds its state from the catalog.
 */
final class StateFormat {
    /**
     * Raise it when a record that an operator keeps changes its name, fields or meaning, and when an operator with
     * state is added or gets another uid. That operator would otherwise start empty, with the read-back past its rows.
     */
    static final int VERSION = 4;

    private static final Logger LOG = LoggerFactory.getLogger(StateFormat.class);

    private StateFormat() {}

    static void markUids(StreamExecutionEnvironment env) {
        Set<Transformation<?>> steps = Collections.newSetFromMap(new IdentityHashMap<>());
        env.getTransformations().forEach(step -> steps.addAll(step.getTransitivePredecessors()));
        for (Transformation<?> step : steps) {
            if (step.getUid() != null) {
                step.setUid(step.getUid() + "@" + VERSION);
            }
        }
    }

    /** Logs if the job was given a checkpoint or savepoint, and Flink has restored no read-back position from it. */
    static void logIfSetAside(@Nullable String savepoint, byte @Nullable [] position) {
        if (savepoint != null && position == null) {
            LOG.warn(
                    "{} holds no Flink state of format {}. The job sets it aside, and rebuilds its state from the catalog.",
                    savepoint,
                    VERSION);
        }
    }
}
