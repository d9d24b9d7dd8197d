package dev.weir.job;

import static dev.weir.job.Steps.pick;
import static dev.weir.job.Steps.single;
import static dev.weir.job.Steps.step;

import dev.weir.connectors.response.KafkaResponses;
import dev.weir.model.admission.WithdrawalSearchPart;
import dev.weir.model.alarm.HealthReport;
import dev.weir.model.catalog.CatalogRow;
import dev.weir.model.catalog.ReadBack;
import dev.weir.model.ledger.LedgerEvent;
import dev.weir.model.lifecycle.LostBlobs;
import dev.weir.model.lifecycle.Occupancy;
import dev.weir.model.workflow.Workflow;
import dev.weir.operators.FlinkTypes;
import dev.weir.operators.TimingState;
import dev.weir.operators.alarm.AlarmMonitor;
import dev.weir.operators.capacity.CapacityEnforcer;
import dev.weir.operators.lifecycle.GranuleUpdate;
import dev.weir.operators.lifecycle.LifecycleFunction;
import dev.weir.operators.lifecycle.LifecycleOperator;
import dev.weir.operators.lifecycle.RedriveForwarder;
import dev.weir.operators.reprocess.ReprocessOperator;
import dev.weir.operators.reprocess.ReprocessUpdate;
import dev.weir.operators.response.CnmResponder;
import dev.weir.operators.response.ResponseUpdate;
import dev.weir.operators.rolloff.CrossCollectionMatcher;
import dev.weir.operators.rolloff.ExecutionStepFilter;
import dev.weir.operators.rolloff.RolloffOperator;
import dev.weir.operators.rolloff.RolloffUpdate;
import dev.weir.operators.transfer.OrderChange;
import dev.weir.operators.transfer.TransferOperator;
import java.time.Duration;
import org.apache.flink.api.common.functions.FlatMapFunction;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.transformations.TwoInputTransformation;

/** Builds the lifecycle half for {@link WeirJob}: the operators between the read-back and the ledger. */
final class LifecycleGraph {
    /** The rows for the ledger, and the links' health reports. */
    record Outputs(DataStream<CatalogRow> rows, DataStream<HealthReport> health) {}

    private final DataStream<ReadBack> readBack;
    private final JobParts parts;
    private final Duration describing;
    private final SingleOutputStreamOperator<OrderChange> lifecycle;

    LifecycleGraph(DataStream<ReadBack> readBack, JobParts parts, Duration describing) {
        this.describing = describing;
        this.readBack = readBack;
        this.parts = parts;
        lifecycle = lifecycle();
    }

    /** Returns the blobs that are found to be lost, which the ingest half refills. */
    DataStream<LostBlobs> losses() {
        return lifecycle.getSideOutput(LifecycleFunction.LOSSES);
    }

    Outputs build(DataStream<WithdrawalSearchPart.Settled> searches, int cores) {
        var transferred = transfers();
        var health = transferred.getSideOutput(AlarmMonitor.HEALTH);
        var rows = transferred.union(
                lifecycle.getSideOutput(LifecycleFunction.EVENTS),
                capacity(),
                rollOff(searches),
                responses(),
                redrives(),
                reprocessing(health, cores));
        return new Outputs(rows, health);
    }

    private SingleOutputStreamOperator<OrderChange> lifecycle() {
        var updates = pick("Granule rows", "granule-news", readBack, GranuleUpdate::from, GranuleUpdate.class)
                .keyBy(GranuleUpdate::key);
        var timing = pick("Pauses and clock steps", "timing-news", readBack, TimingState::rowsOf, LedgerEvent.class);
        var operator = new LifecycleOperator(new LifecycleFunction(parts.workflow(), parts.clock()));
        var orders = updates.connect(timing.broadcast())
                .transform("Lifecycle", FlinkTypes.of(OrderChange.class), operator)
                .uid("lifecycle");
        // Flink gives keyed state by itself only where both inputs are keyed.
        @SuppressWarnings("unchecked")
        var step = (TwoInputTransformation<GranuleUpdate, LedgerEvent, OrderChange>) orders.getTransformation();
        step.setStateKeySelectors(updates.getKeySelector(), null);
        step.setStateKeyType(updates.getKeyType());
        return orders;
    }

    private SingleOutputStreamOperator<CatalogRow> transfers() {
        var operator = new TransferOperator(
                parts.workflow(),
                parts.stores(),
                parts.vision(),
                parts.videos(),
                parts::openMirror,
                parts.describers(),
                describing);
        return single("Transfers", "transfers", lifecycle.keyBy(OrderChange::link), operator, CatalogRow.class);
    }

    private DataStream<CatalogRow> capacity() {
        var byTier = lifecycle.getSideOutput(LifecycleFunction.OCCUPANCIES).keyBy(Occupancy::tier);
        var enforcer = new CapacityEnforcer(parts.workflow(), parts.clock());
        return step("Capacity", "capacity", byTier.process(enforcer), CatalogRow.class);
    }

    private DataStream<CatalogRow> rollOff(DataStream<WithdrawalSearchPart.Settled> searches) {
        Workflow workflow = parts.workflow();
        var byTime = lifecycle.getSideOutput(LifecycleFunction.ELIGIBILITIES).keyBy(CrossCollectionMatcher::keyOf);
        var matcher = new CrossCollectionMatcher(workflow);
        var matched = step("CrossCollection", "cross-collection", byTime.process(matcher), RolloffUpdate.class);
        var filtered = readBack.process(new ExecutionStepFilter(), FlinkTypes.of(RolloffUpdate.class));
        var steps = single("Operation steps", "operation-news", filtered);
        var updates = matched.union(lifecycle.getSideOutput(LifecycleFunction.BRAKE_COUNTS), steps);
        // Only where a rule needs them, since the executions then wait for Admission's markers and barriers too.
        if (workflow.collections().stream()
                .flatMap(collection -> collection.rolloff().rules().stream())
                .anyMatch(rule -> workflow.withdrawableInvalidator(rule).isPresent())) {
            var found = searches.map(RolloffUpdate::of, FlinkTypes.of(RolloffUpdate.class));
            updates = updates.union(step("Searches for withdrawals", "withdrawal-searches", found));
        }
        var operator = new RolloffOperator(workflow, parts.webhook(), parts.clock(), parts.once());
        return single("Operations", "operations", updates.keyBy(RolloffUpdate::key), operator, CatalogRow.class);
    }

    private DataStream<CatalogRow> responses() {
        Workflow workflow = parts.workflow();
        FlatMapFunction<ReadBack, ResponseUpdate> kind = (row, out) -> ResponseUpdate.from(workflow, row, out);
        var updates = pick("Response rows", "response-news", readBack, kind, ResponseUpdate.class);
        var responder = new CnmResponder(workflow, KafkaResponses::new, parts.clock());
        return step("CNM responses", "responses", updates.keyBy(ResponseUpdate::key), responder, CatalogRow.class);
    }

    private DataStream<CatalogRow> redrives() {
        var events = pick("Redrive requests", "redrive-news", readBack, RedriveForwarder::eventsOf, LedgerEvent.class);
        var forwarder = new RedriveForwarder(parts.stores(), parts.clock());
        var forwarded = events.keyBy(RedriveForwarder::keyOf).process(forwarder, FlinkTypes.of(CatalogRow.class));
        return single("Redrives", "redrives", forwarded);
    }

    private DataStream<CatalogRow> reprocessing(DataStream<HealthReport> health, int cores) {
        var requests =
                pick("Reprocess requests", "reprocess-news", readBack, ReprocessUpdate::from, ReprocessUpdate.class);
        var links = single(
                "Busy links", "busy-links", health.map(ReprocessUpdate::of, FlinkTypes.of(ReprocessUpdate.class)));
        var operator = new ReprocessOperator(parts.ingest(), parts::openReprocessQueue, cores);
        return single("Reprocess", "reprocess", requests.union(links), operator, CatalogRow.class);
    }
}
