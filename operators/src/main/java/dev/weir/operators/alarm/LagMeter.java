package dev.weir.operators.alarm;

import static java.util.Objects.requireNonNull;

import dev.weir.model.alarm.AlarmRecorder;
import dev.weir.model.alarm.HealthReport;
import dev.weir.model.catalog.ReadBack;
import dev.weir.model.freshness.CollectionLag;
import dev.weir.model.freshness.LagFold;
import dev.weir.model.granule.Granule;
import dev.weir.model.ledger.LedgerEvent;
import dev.weir.model.ledger.ResultEvent;
import dev.weir.model.time.RuleTiming;
import dev.weir.model.workflow.CollectionId;
import dev.weir.model.workflow.Workflow;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * The operator "Lag meter". It sums the read-back's rows up into the lags that the {@link AlarmMonitor} needs. It runs
 * within the read-back's own task, so only the sums cross the network. Run it with a parallelism of 1.
 */
public final class LagMeter extends AbstractStreamOperator<HealthReport>
        implements OneInputStreamOperator<ReadBack, HealthReport> {
    private static final long serialVersionUID = 1L;

    private final Workflow workflow;

    private transient CameraTimesState cameraTimes;
    private transient FilterHealthState filters;
    private transient ListState<CollectionLag> saved;
    private transient Map<CollectionId, LagFold> folds;
    private transient Set<LagFold> changed;
    private transient long firstMarker;

    public LagMeter(Workflow workflow) {
        this.workflow = workflow;
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        cameraTimes = new CameraTimesState(workflow, context);
        filters = new FilterHealthState(workflow, context);
        saved = context.getOperatorStateStore().getListState(new ListStateDescriptor<>("lags", CollectionLag.class));
        folds = new HashMap<>();
        saved.get().forEach(lag -> folds.put(lag.collection(), new LagFold(lag)));
        changed = new HashSet<>(folds.values());
        firstMarker = Long.MAX_VALUE;
    }

    @Override
    public void processElement(StreamRecord<ReadBack> element) {
        ReadBack row = element.getValue();
        LedgerEvent event = row.event();
        if (row.granule() != null) {
            Granule granule = row.granule().granule();
            Instant committedAt = requireNonNull(row.committedAt());
            LagFold fold = folds.computeIfAbsent(
                    granule.key().collectionId(), id -> LagFold.startingWith(granule, committedAt));
            fold.read(granule, committedAt, committedAt.toEpochMilli() >= firstMarker);
            cameraTimes.read(granule);
            filters.read(granule.key(), row.granule().results());
            changed.add(fold);
        } else if (event instanceof ResultEvent later) {
            filters.read(later.granule(), later.made().results());
        } else if (event != null && event.granule() != null) {
            LagFold fold = folds.get(event.granule().collectionId());
            if (fold != null && fold.read(event)) {
                changed.add(fold);
            }
            if (event.endsInSpool()) {
                output.collect(new StreamRecord<>(HealthReport.of(event)));
            }
        } else if (event != null && (AlarmRecorder.isStep(event) || RuleTiming.reads(event))) {
            output.collect(new StreamRecord<>(HealthReport.of(event)));
        }
    }

    @Override
    public void processWatermark(Watermark mark) throws Exception {
        firstMarker = Math.min(firstMarker, mark.getTimestamp());
        changed.forEach(fold -> output.collect(new StreamRecord<>(HealthReport.of(fold.lag()))));
        changed.clear();
        cameraTimes.report(step -> output.collect(new StreamRecord<>(HealthReport.of(step))));
        filters.report(health -> output.collect(new StreamRecord<>(HealthReport.of(health))));
        super.processWatermark(mark);
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        cameraTimes.save();
        filters.save();
        saved.update(folds.values().stream().map(LagFold::lag).toList());
    }
}
