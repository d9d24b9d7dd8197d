package dev.weir.operators.transfer;

import static java.util.Objects.requireNonNull;

import dev.weir.filters.transform.FilterTransforms;
import dev.weir.model.alarm.HealthReport;
import dev.weir.model.catalog.CatalogRow;
import dev.weir.model.catalog.DescriptionWriter;
import dev.weir.model.catalog.Mirror;
import dev.weir.model.feed.JobReading;
import dev.weir.model.lifecycle.TierPath;
import dev.weir.model.lifecycle.TransferOrder;
import dev.weir.model.store.BlobStore;
import dev.weir.model.store.Stores;
import dev.weir.model.vision.Videos;
import dev.weir.model.vision.VisionFactory;
import dev.weir.model.workflow.LinkSpec;
import dev.weir.model.workflow.TierSpec;
import dev.weir.model.workflow.Workflow;
import dev.weir.operators.KeyedWorkOperator;
import dev.weir.operators.LabelledGauges;
import dev.weir.operators.Metric;
import dev.weir.operators.alarm.AlarmMonitor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * Copies and deletes blobs as the lifecycle orders, keyed by link. Each link's {@link LinkScheduler} decides what
 * starts, the {@link TransferRunner} does it, and the {@link TransferRecorder} writes the outcome to the ledger.
 * Several links can lead to one tier and share its capacity, so the parallelism must be 1.
 */
public final class TransferOperator extends KeyedWorkOperator<OrderChange, CatalogRow, LinkScheduler> {

    private static final long serialVersionUID = 1L;

    private final Workflow workflow;
    private final Stores stores;
    private final VisionFactory vision;
    private final Videos videos;
    private final Mirror.Opener mirrors;
    private final DescriptionWriter.Opener describers;
    private final Duration describing;

    private transient ListState<OrderChange.Growth> used;
    private transient TierRoom room;
    private transient ListState<BacklogCounter.Waiting> waiting;
    private transient BacklogCounter backlog;
    private transient LabelledGauges gauges;
    private transient LinkQueue queue;

    /** {@code mirrors} is used if the workflow has a mirror. {@code describing} is the time between a description's updates. */
    public TransferOperator(
            Workflow workflow,
            Stores stores,
            VisionFactory vision,
            Videos videos,
            Mirror.Opener mirrors,
            DescriptionWriter.Opener describers,
            Duration describing) {
        super("Transfer", JobReading.ORDERS_OPEN);
        this.mirrors = mirrors;
        this.describers = describers;
        this.describing = describing;
        this.vision = vision;
        this.videos = videos;
        this.workflow = workflow;
        this.stores = stores;
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        used = context.getOperatorStateStore()
                .getListState(new ListStateDescriptor<>("used", OrderChange.Growth.class));
        room = new TierRoom(workflow);
        used.get().forEach(room::add);
        waiting = context.getOperatorStateStore()
                .getListState(new ListStateDescriptor<>("waiting", BacklogCounter.Waiting.class));
        backlog = new BacklogCounter(workflow);
        waiting.get().forEach(backlog::add);
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        used.update(room.used());
        waiting.update(backlog.all().stream().filter(each -> each.blobs() != 0).toList());
    }

    @Override
    public void open() throws Exception {
        super.open();
        queue = new LinkQueue(getRuntimeContext());
        gauges = new LabelledGauges(getMetricGroup());
        Map<String, BlobStore> opened = new HashMap<>();
        workflow.tiers().forEach(tier -> opened.put(tier.name(), closedWithOperator(stores.tier(tier.name()))));
        Function<String, BlobStore> tiers = name -> requireNonNull(opened.get(name));
        var transforms = new Transforms(vision, closedWithOperator(new FilterTransforms(workflow, vision, videos)));
        var runner =
                new TransferRunner(workflow, closedWithOperator(stores.spool()), tiers, transforms, getMetricGroup());
        var recorder =
                new TransferRecorder(tiers, this::now, event -> output.collect(ledgerRow(event)), getMetricGroup());
        var shared = new LinkScheduler.Shared(queue, room, backlog, runner, recorder);
        Mirror centre = workflow.mirror().isEmpty() ? null : closedWithOperator(mirrors.open());
        for (LinkSpec link : workflow.links()) {
            recorder.countFailures(link.name(), 0);
            Mirror mirror = link.name().equals(LinkSpec.UPLINK) ? centre : null;
            addScheduler(
                    link.name(), executor -> new LinkScheduler(link, pathsOf(link.name()), shared, executor, mirror));
        }
        for (TierSpec tier : workflow.tiers()) {
            LinkScheduler link = requireNonNull(schedulers.get(tier.link()));
            describers
                    .open(tier.name(), tiers.apply(tier.name()))
                    .ifPresent(writer -> link.describe(tier.name(), closedWithOperator(writer), describing));
        }
    }

    /** Orders only queue here: those of one commit are weighed together, at its marker. */
    @Override
    public void processElement(StreamRecord<OrderChange> element) throws Exception {
        OrderChange change = element.getValue();
        LinkScheduler link = schedulers.get(change.link());
        if (change.growth() != null) {
            room.add(change.growth());
        } else if (change.order() != null) {
            count("orders issued");
            TransferOrder before = queue.add(change.order());
            backlog.replace(before, change.order());
            requireNonNull(link).issued(before, change.order());
        } else {
            count("orders withdrawn");
            backlog.replace(queue.remove(change.orderId()), null);
            if (link != null) {
                link.withdrawn(change.orderId());
            }
        }
    }

    @Override
    protected void reportHealth() {
        schedulers.forEach((name, link) -> {
            var health = new HealthReport.Link(name, link.blockage().orElse(""), backlog.spooledBytes(name));
            output.collect(AlarmMonitor.HEALTH, new StreamRecord<>(HealthReport.of(health)));
        });
        for (BacklogCounter.Waiting each : backlog.all()) {
            gauges.set(Metric.BACKLOG_BLOBS, (double) each.blobs(), each.link(), String.valueOf(each.priority()));
            gauges.set(Metric.BACKLOG_BYTES, (double) each.bytes(), each.link(), String.valueOf(each.priority()));
        }
    }

    private List<TierPath> pathsOf(String link) {
        List<TierPath> paths = new ArrayList<>();
        for (TierSpec tier : workflow.tiers()) {
            for (boolean housekeeping : List.of(true, false)) {
                if (tier.link().equals(link)) {
                    paths.add(new TierPath(tier.name(), null, housekeeping));
                }
                workflow.tiers().stream()
                        .filter(basis ->
                                tier.link().equals(link) || basis.link().equals(link))
                        .forEach(basis -> paths.add(new TierPath(tier.name(), basis.name(), housekeeping)));
            }
        }
        return paths;
    }
}
