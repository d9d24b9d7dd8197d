package dev.weir.operators.lifecycle;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import dev.weir.model.lifecycle.GranuleState;
import dev.weir.model.lifecycle.Order;
import dev.weir.model.lifecycle.Planner;
import dev.weir.operators.Markers;
import dev.weir.operators.transfer.OrderChange;
import java.io.IOException;
import java.util.List;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.util.Collector;

/**
 * Folds each granule's rows and keeps the links' queues true to what it needs. It decides only on a timer, that is when
 * the read-back is complete; a timer is just a reason to look again, and the current workflow says what to do.
 */
public final class Lifecycle extends KeyedProcessFunction<String, GranuleNews, OrderChange> {
    private static final long serialVersionUID = 1L;

    private final Planner planner;
    private transient ValueState<GranuleState> folded;
    private transient ListState<Order> issued;

    public Lifecycle(Planner planner) {
        this.planner = planner;
    }

    @Override
    public void open(OpenContext context) {
        folded = getRuntimeContext().getState(new ValueStateDescriptor<>("granule", GranuleState.class));
        issued = getRuntimeContext().getListState(new ListStateDescriptor<>("issued", Order.class));
    }

    @Override
    public void processElement(GranuleNews news, Context context, Collector<OrderChange> out) throws IOException {
        folded.update(news.applyTo(requireNonNullElse(folded.value(), GranuleState.empty())));
        context.timerService().registerEventTimeTimer(Markers.NEXT);
    }

    @Override
    public void onTimer(long time, OnTimerContext context, Collector<OrderChange> out) throws Exception {
        List<Order> before = Lists.newArrayList(issued.get());
        List<Order> wanted = planner.plan(folded.value());
        if (wanted.equals(before)) {
            return;
        }
        before.stream()
                .filter(order -> !wanted.contains(order))
                .forEach(order -> out.collect(OrderChange.withdraw(order)));
        wanted.stream()
                .filter(order -> !before.contains(order))
                .forEach(order -> out.collect(OrderChange.issue(order)));
        issued.update(wanted);
    }
}
