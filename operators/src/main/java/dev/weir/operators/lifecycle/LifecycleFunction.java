package dev.weir.operators.lifecycle;

import static java.util.Objects.requireNonNullElse;

import dev.weir.model.catalog.CatalogRow;
import dev.weir.model.ledger.LedgerEvent;
import dev.weir.model.lifecycle.BrakeCountChange;
import dev.weir.model.lifecycle.EligibilityChange;
import dev.weir.model.lifecycle.GranuleTracker;
import dev.weir.model.lifecycle.LateBlobs;
import dev.weir.model.lifecycle.LostBlobs;
import dev.weir.model.lifecycle.Occupancy;
import dev.weir.model.lifecycle.TrackedGranule;
import dev.weir.model.lifecycle.TransferOrder;
import dev.weir.model.time.RuleTiming;
import dev.weir.model.workflow.Workflow;
import dev.weir.operators.FlinkTypes;
import dev.weir.operators.rolloff.RolloffUpdate;
import dev.weir.operators.transfer.OrderChange;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.util.Collector;
import org.apache.flink.util.OutputTag;

/**
 * The logic of the operator "Lifecycle", keyed by granule. On the task's thread it folds each granule's rows, has the
 * {@link GranuleTracker} decide what is to happen, and emits the resulting orders. A granule has at most one timer, for
 * its next look. Timers fire only at markers, when the read-back has caught up.
 */
public final class LifecycleFunction extends KeyedProcessFunction<String, GranuleUpdate, OrderChange> {
    public static final OutputTag<EligibilityChange> ELIGIBILITIES =
            new OutputTag<>("eligibilities", TypeInformation.of(EligibilityChange.class));
    public static final OutputTag<RolloffUpdate> BRAKE_COUNTS =
            new OutputTag<>("brake-counts", FlinkTypes.of(RolloffUpdate.class));
    public static final OutputTag<Occupancy> OCCUPANCIES =
            new OutputTag<>("occupancies", TypeInformation.of(Occupancy.class));
    public static final OutputTag<CatalogRow> EVENTS = new OutputTag<>("events", FlinkTypes.of(CatalogRow.class));

    /** For Admission, which refills what is lost. */
    public static final OutputTag<LostBlobs> LOSSES = new OutputTag<>("losses", TypeInformation.of(LostBlobs.class));

    private static final long serialVersionUID = 1L;

    static final String STATE = "granule";

    private final GranuleTracker tracker;
    private final Clock clock;
    private transient ValueState<TrackedGranule> granule;

    public LifecycleFunction(Workflow workflow, Clock clock) {
        this.tracker = new GranuleTracker(workflow);
        this.clock = clock;
    }

    @Override
    public void open(OpenContext context) {
        granule = getRuntimeContext().getState(new ValueStateDescriptor<>(STATE, TrackedGranule.class));
    }

    void use(RuleTiming timing) {
        tracker.use(timing);
    }

    @Override
    public void processElement(GranuleUpdate update, Context context, Collector<OrderChange> out) throws IOException {
        TrackedGranule before = requireNonNullElse(granule.value(), TrackedGranule.UNKNOWN);
        TrackedGranule after = tracker.read(update.applyTo(before), clock.instant(), new Emitter(context, out));
        LateBlobs.undo(before.history(), update.event(), clock.instant())
                .forEach(event -> context.output(EVENTS, CatalogRow.of(event)));
        LostBlobs.change(before.history(), after.history()).ifPresent(loss -> context.output(LOSSES, loss));
        if (!Objects.equals(before.nextLook(), after.nextLook())) {
            if (before.nextLook() != null) {
                context.timerService().deleteEventTimeTimer(timerFor(before.nextLook()));
            }
            if (after.nextLook() != null) {
                context.timerService().registerEventTimeTimer(timerFor(after.nextLook()));
            }
        }
        if (!after.equals(before)) {
            granule.update(after);
        }
    }

    @Override
    public void onTimer(long time, OnTimerContext context, Collector<OrderChange> out) throws IOException {
        Instant now = clock.instant();
        TrackedGranule before = granule.value();
        if (before.nextLook() != null && timerFor(before.nextLook()) != time) {
            // A change of the rule timing caused this look, so the granule's own timer is still set.
            context.timerService().deleteEventTimeTimer(timerFor(before.nextLook()));
        }
        TrackedGranule after = tracker.look(before, now, new Emitter(context, out));
        if (after.nextLook() != null) {
            // Markers never go back, so they are ahead of a clock that was set back; a timer behind them would spin.
            Instant marker = Instant.ofEpochMilli(context.timerService().currentWatermark());
            Instant next = after.nextLook().isAfter(marker)
                    ? after.nextLook()
                    : marker.plus(Duration.between(now, after.nextLook()));
            after = after.lookingAt(next);
            context.timerService().registerEventTimeTimer(timerFor(next));
        }
        granule.update(after.equals(TrackedGranule.UNKNOWN) ? null : after);
    }

    /** Rounded up, so that the time has come when it fires. */
    private static long timerFor(Instant time) {
        return time.plusNanos(999_999).toEpochMilli();
    }

    private record Emitter(
            KeyedProcessFunction<String, GranuleUpdate, OrderChange>.Context context, Collector<OrderChange> orders)
            implements GranuleTracker.Output {

        @Override
        public void issue(TransferOrder order) {
            orders.collect(OrderChange.issue(order));
        }

        @Override
        public void withdraw(TransferOrder order) {
            orders.collect(OrderChange.withdraw(order));
        }

        @Override
        public void report(EligibilityChange change) {
            context.output(ELIGIBILITIES, change);
        }

        @Override
        public void count(BrakeCountChange brakeCount) {
            context.output(BRAKE_COUNTS, RolloffUpdate.of(brakeCount));
        }

        @Override
        public void occupy(Occupancy occupancy, long grownBy) {
            context.output(OCCUPANCIES, occupancy);
            if (grownBy != 0) {
                orders.collect(OrderChange.grown(occupancy.tier(), grownBy));
            }
        }

        @Override
        public void record(LedgerEvent event) {
            context.output(EVENTS, CatalogRow.of(event));
        }
    }
}
