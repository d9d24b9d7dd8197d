package dev.weir.job;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * Puts the format of the job's Flink state into every uid. No operator then claims state of another format, so all of
 * it is set aside together, and the job rebuilds it from the catalog.
 */
final class StateFormat {
    /** Raise it whenever a record that an operator keeps, or its meaning, changes. */
    private static final int VERSION = 2;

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
}
