package dev.weir.operators.rolloff;

import static java.util.Objects.requireNonNull;

import dev.weir.model.lifecycle.GranuleFacts;
import dev.weir.model.rolloff.Scene;
import dev.weir.model.rolloff.Standing;
import dev.weir.model.rolloff.StandingChange;
import dev.weir.model.workflow.Workflow;
import dev.weir.operators.Markers;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/**
 * Adds to each standing whether another collection invalidates the granule. It is keyed by begin and end, and keeps
 * the live granules that a rule compares. All standings pass through, so that those of one granule stay in order.
 */
public final class CrossCollection extends KeyedProcessFunction<String, StandingChange, RolloffNews> {
    private static final long serialVersionUID = 1L;

    /** A granule's standing as it came, and as it was last passed on. */
    public record Member(Standing given, @Nullable Standing passed) {}

    private final Workflow workflow;
    private transient MapState<String, Member> members;
    private transient Scene scene;

    public CrossCollection(Workflow workflow) {
        this.workflow = workflow;
    }

    public static String keyOf(StandingChange change) {
        GranuleFacts.Dates dates = change.either().dates();
        return keyOf(dates.begin()) + "/" + keyOf(dates.end());
    }

    @Override
    public void open(OpenContext context) {
        members = getRuntimeContext().getMapState(new MapStateDescriptor<>("members", String.class, Member.class));
        scene = new Scene(workflow);
    }

    @Override
    public void processElement(StandingChange change, Context context, Collector<RolloffNews> out) throws Exception {
        Standing after = change.after();
        if (!isCompared(change.before()) && !isCompared(after)) {
            out.collect(RolloffNews.of(change));
            return;
        }
        String key = change.either().key().flat();
        Standing passed = isCompared(change.before()) ? members.get(key).passed() : change.before();
        if (after != null && isCompared(after)) {
            // The execution must count it now: it may roll off before the next marker, as in a rebuild.
            Standing passing = after.membership() == null ? passed : pass(passed, after, change.rolledOff(), out);
            members.put(key, new Member(after, passing));
        } else {
            members.remove(key);
            pass(passed, after, change.rolledOff(), out);
        }
        context.timerService().registerEventTimeTimer(Markers.NEXT);
    }

    @Override
    public void onTimer(long time, OnTimerContext context, Collector<RolloffNews> out) throws Exception {
        scene.clear();
        for (Member member : members.values()) {
            Standing given = member.given();
            scene.add(
                    given.key(),
                    requireNonNull(given.pairable()).stored(),
                    given.dates().cataloged());
        }
        for (Map.Entry<String, Member> entry : members.entries()) {
            Member member = entry.getValue();
            Standing judged =
                    scene.due(member.given().key()).map(member.given()::alsoDue).orElse(member.given());
            Standing passed = pass(
                    member.passed(), judged.due() == null && judged.membership() == null ? null : judged, false, out);
            if (!Objects.equals(passed, member.passed())) {
                entry.setValue(new Member(member.given(), passed));
            }
        }
    }

    @com.google.errorprone.annotations.CanIgnoreReturnValue
    private static @Nullable Standing pass(
            @Nullable Standing before, @Nullable Standing after, boolean rolledOff, Collector<RolloffNews> out) {
        if (!Objects.equals(before, after)) {
            out.collect(RolloffNews.of(new StandingChange(before, after, rolledOff)));
        }
        return after;
    }

    private static boolean isCompared(@Nullable Standing standing) {
        return standing != null && standing.pairable() != null;
    }

    private static String keyOf(@Nullable Instant time) {
        return time == null ? "" : time.getEpochSecond() + "." + time.getNano();
    }
}
