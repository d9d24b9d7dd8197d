package dev.weir.operators.archive;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.util.concurrent.MoreExecutors;
import dev.weir.model.admission.AdmittedNotice;
import dev.weir.model.admission.FetchChange;
import dev.weir.model.admission.NoticeEvent;
import dev.weir.model.admission.ScanTimeCandidate;
import dev.weir.model.admission.ScanTimeClaim;
import dev.weir.model.admission.WithdrawalSearchPart;
import dev.weir.model.catalog.CatalogRow;
import dev.weir.model.catalog.ReadBack;
import dev.weir.model.granule.Blob;
import dev.weir.model.granule.BlobKind;
import dev.weir.model.granule.Granule;
import dev.weir.model.granule.RoutedGranule;
import dev.weir.model.granule.Routing;
import dev.weir.model.ledger.LedgerEvent;
import dev.weir.model.lifecycle.EligibilityChange;
import dev.weir.model.lifecycle.Occupancy;
import dev.weir.model.rolloff.Webhook;
import dev.weir.model.store.SpoolLayout;
import dev.weir.model.workflow.Workflow;
import dev.weir.operators.FlinkTypes;
import dev.weir.operators.MemoryStores;
import dev.weir.operators.QueuedWorkers;
import dev.weir.operators.SideOutputs;
import dev.weir.operators.TimingState;
import dev.weir.operators.capacity.CapacityEnforcer;
import dev.weir.operators.ingest.GranuleAdmission;
import dev.weir.operators.ingest.NoticeHistoryUpdate;
import dev.weir.operators.ingest.ScanTimeFilter;
import dev.weir.operators.ingest.TextVision;
import dev.weir.operators.lifecycle.GranuleUpdate;
import dev.weir.operators.lifecycle.LifecycleFunction;
import dev.weir.operators.lifecycle.LifecycleOperator;
import dev.weir.operators.rolloff.CrossCollectionMatcher;
import dev.weir.operators.rolloff.RolloffOperator;
import dev.weir.operators.rolloff.RolloffUpdate;
import dev.weir.operators.transfer.OrderChange;
import dev.weir.operators.transfer.TransferOperator;
import dev.weir.testing.ManualClock;
import dev.weir.testing.Samples;
import dev.weir.testing.TextVideos;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import org.apache.flink.api.common.functions.FlatMapFunction;
import org.apache.flink.api.common.functions.util.ListCollector;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.streaming.api.operators.KeyedProcessOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.operators.co.KeyedCoProcessOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.util.AbstractStreamOperatorTestHarness;
import org.apache.flink.streaming.util.KeyedOneInputStreamOperatorTestHarness;
import org.apache.flink.streaming.util.KeyedTwoInputStreamOperatorTestHarness;

/** The real operators of Admission and of the lifecycle half, wired as in the job, between two starts. */
final class SimulatedJob implements AutoCloseable {
    final KeyedTwoInputStreamOperatorTestHarness<String, NoticeEvent, NoticeHistoryUpdate, Granule> admission;
    final KeyedTwoInputStreamOperatorTestHarness<String, GranuleUpdate, LedgerEvent, OrderChange> lifecycle;
    final KeyedOneInputStreamOperatorTestHarness<String, EligibilityChange, RolloffUpdate> cross;
    final KeyedOneInputStreamOperatorTestHarness<String, RolloffUpdate, CatalogRow> operations;
    final KeyedOneInputStreamOperatorTestHarness<String, Occupancy, CatalogRow> capacity;
    final KeyedOneInputStreamOperatorTestHarness<String, OrderChange, CatalogRow> transfers;
    final KeyedTwoInputStreamOperatorTestHarness<String, ScanTimeCandidate, ScanTimeClaim, Granule> scanTimes;
    final QueuedWorkers workers = new QueuedWorkers();

    /** What it has emitted and not yet committed. */
    final List<ReadBack> uncommitted = new ArrayList<>();

    final List<AdmittedNotice> overtaken = new ArrayList<>();

    private final List<AbstractStreamOperatorTestHarness<?>> all;
    private final Workflow workflow;
    private final ManualClock clock;
    private final MemoryStores stores;
    private long marker = Long.MIN_VALUE;

    SimulatedJob(
            Workflow workflow,
            ManualClock clock,
            MemoryStores stores,
            Webhook webhook,
            List<OperatorSubtaskState> states)
            throws Exception {
        this.workflow = workflow;
        this.clock = clock;
        this.stores = stores;
        admission = new KeyedTwoInputStreamOperatorTestHarness<>(
                new KeyedCoProcessOperator<>(new GranuleAdmission(workflow, stores, clock)),
                NoticeHistoryUpdate::keyOf,
                NoticeHistoryUpdate::key,
                Types.STRING);
        admission.setup(serializerOf(Granule.class));
        lifecycle = new KeyedTwoInputStreamOperatorTestHarness<>(
                new LifecycleOperator(new LifecycleFunction(workflow, clock)), GranuleUpdate::key, null, Types.STRING);
        lifecycle.setup(serializerOf(OrderChange.class));
        cross = keyed(
                new KeyedProcessOperator<>(new CrossCollectionMatcher(workflow)),
                CrossCollectionMatcher::keyOf,
                RolloffUpdate.class);
        operations = keyed(
                new RolloffOperator(workflow, webhook, clock, false)
                        .withWorkers(MoreExecutors::newDirectExecutorService),
                RolloffUpdate::key,
                CatalogRow.class);
        capacity = keyed(
                new KeyedProcessOperator<>(new CapacityEnforcer(workflow, clock)), Occupancy::tier, CatalogRow.class);
        transfers = keyed(
                new TransferOperator(
                                workflow,
                                stores,
                                new TextVision(),
                                new TextVideos(),
                                () -> wire -> {},
                                (tier, store) -> Optional.empty(),
                                Duration.ofSeconds(30))
                        .withWorkers(() -> workers),
                OrderChange::link,
                CatalogRow.class);
        scanTimes = new KeyedTwoInputStreamOperatorTestHarness<>(
                new KeyedCoProcessOperator<>(new ScanTimeFilter(stores, clock)),
                ScanTimeCandidate::scan,
                ScanTimeClaim::scan,
                Types.STRING);
        scanTimes.setup(serializerOf(Granule.class));
        all = List.of(admission, scanTimes, lifecycle, cross, operations, capacity, transfers);
        for (int i = 0; i < all.size(); i++) {
            if (states != null) {
                all.get(i).initializeState(states.get(i));
            }
            all.get(i).open();
            SideOutputs.reuseSerializers(all.get(i));
        }
        transfers.setProcessingTime(clock.millis());
    }

    List<OperatorSubtaskState> snapshot() throws Exception {
        List<OperatorSubtaskState> states = new ArrayList<>();
        for (AbstractStreamOperatorTestHarness<?> harness : all) {
            states.add(harness.snapshot(1, 0));
        }
        return states;
    }

    /** One round of the read-back: rows, then a marker. */
    void read(List<ReadBack> rows) throws Exception {
        for (ReadBack row : rows) {
            for (NoticeHistoryUpdate news : pick(NoticeHistoryUpdate::from, row)) {
                admission.processElement2(news, 0);
            }
            for (GranuleUpdate news : pick(GranuleUpdate::from, row)) {
                lifecycle.processElement1(news, 0);
            }
            for (LedgerEvent timing : pick(TimingState::rowsOf, row)) {
                lifecycle.processElement2(timing, 0);
            }
        }
        readSteps(rows);
        transfers.setProcessingTime(clock.millis());
        marker = Math.max(marker + 1, clock.millis());
        admission.processBothWatermarks(new Watermark(marker));
        lifecycle.processBothWatermarks(new Watermark(marker));
        flow();
        scanTimes.processBothWatermarks(new Watermark(marker));
        cross.processWatermark(marker);
        flow();
        for (var harness : List.of(operations, capacity, transfers)) {
            harness.processWatermark(marker);
        }
        flow();
    }

    /** The steps among these rows overtake a marker that is still on the standings' way. */
    void overtake(List<ReadBack> rows) throws Exception {
        marker++;
        readSteps(rows);
        operations.processWatermark(marker);
        flow();
    }

    /** The standings that these rows cause overtake both their steps and the last marker. */
    void outrunSteps(List<ReadBack> rows) throws Exception {
        for (ReadBack row : rows) {
            for (GranuleUpdate news : pick(GranuleUpdate::from, row)) {
                lifecycle.processElement1(news, 0);
            }
        }
        flow();
        operations.processWatermark(++marker);
        flow();
    }

    /** Does one transfer that has started. */
    void finish(Runnable transfer) throws Exception {
        transfer.run();
        transfers.setProcessingTime(clock.millis());
        flow();
    }

    /** Puts a granule's blobs in the spool, and its row on the way to the catalog. */
    void catalog(RoutedGranule row) {
        spool(row.granule());
        uncommitted.add(ReadBack.of(row, Samples.NOON));
    }

    private void spool(Granule granule) {
        granule.blobs()
                .forEach(blob -> stores.spool.objects.put(
                        SpoolLayout.blob(granule.spoolKey(), blob.name()),
                        Samples.content(granule.key().granuleId(), blob.name())));
    }

    void flow() throws Exception {
        Routing routing = new Routing(1, "hot", "route 1");
        drain(admission.getOutput(), Granule.class).forEach(granule -> catalog(new RoutedGranule(granule, routing)));
        for (FetchChange fetch : drain(admission.getSideOutput(GranuleAdmission.FETCHES), FetchChange.class)) {
            AdmittedNotice admitted = fetch.admitted();
            if (admitted != null && admitted.overtaken()) {
                overtaken.add(admitted);
            } else if (admitted != null) {
                List<Blob> blobs = List.of(Samples.blob(admitted.key().granuleId(), "data.nc", BlobKind.PRIMARY));
                Granule granule = admitted.spooled(
                        "local",
                        admitted.notice().times(),
                        blobs,
                        admitted.key().flat(),
                        clock.instant());
                if (contends(granule)) {
                    spool(granule);
                    scanTimes.processElement1(new ScanTimeCandidate(admitted.notice(), granule), 0);
                } else {
                    catalog(new RoutedGranule(granule, routing));
                }
            }
        }
        // After the contenders, which may overtake them.
        for (ScanTimeClaim claim : drain(admission.getSideOutput(GranuleAdmission.CLAIMS), ScanTimeClaim.class)) {
            scanTimes.processElement2(claim, 0);
        }
        drain(scanTimes.getOutput(), Granule.class).forEach(granule -> catalog(new RoutedGranule(granule, routing)));
        feed(transfers, drain(lifecycle.getOutput(), OrderChange.class));
        feed(capacity, drain(lifecycle.getSideOutput(LifecycleFunction.OCCUPANCIES), Occupancy.class));
        feed(cross, drain(lifecycle.getSideOutput(LifecycleFunction.ELIGIBILITIES), EligibilityChange.class));
        feed(operations, drain(lifecycle.getSideOutput(LifecycleFunction.BRAKE_COUNTS), RolloffUpdate.class));
        feed(
                operations,
                Lists.transform(
                        drain(admission.getSideOutput(GranuleAdmission.SEARCHES), WithdrawalSearchPart.Settled.class),
                        RolloffUpdate::of));
        feed(operations, drain(cross.getOutput(), RolloffUpdate.class));
        for (Queue<?> rows : Arrays.asList(
                admission.getSideOutput(GranuleAdmission.ROWS),
                scanTimes.getSideOutput(ScanTimeFilter.REJECTS),
                lifecycle.getSideOutput(LifecycleFunction.EVENTS),
                operations.getOutput(),
                capacity.getOutput(),
                transfers.getOutput())) {
            drain(rows, CatalogRow.class)
                    .forEach(row -> uncommitted.add(new ReadBack(
                            null, null, null, row.event(), Iterables.getOnlyElement(row.rejects(), null), null)));
        }
    }

    @Override
    public void close() throws Exception {
        for (AutoCloseable harness : all) {
            harness.close();
        }
    }

    private boolean contends(Granule granule) {
        return granule.timeline().beginTime() != null
                && workflow.collection(granule.key().collectionId())
                        .orElseThrow()
                        .granules()
                        .onePerScanTime();
    }

    private void readSteps(List<ReadBack> rows) throws Exception {
        feed(
                operations,
                rows.stream()
                        .flatMap(row -> RolloffUpdate.stepOf(row, marker).stream())
                        .toList());
    }

    private static <I, O> KeyedOneInputStreamOperatorTestHarness<String, I, O> keyed(
            OneInputStreamOperator<I, O> operator,
            org.apache.flink.api.java.functions.KeySelector<I, String> key,
            Class<O> output)
            throws Exception {
        var harness = new KeyedOneInputStreamOperatorTestHarness<>(operator, key, Types.STRING);
        harness.setup(serializerOf(output));
        return harness;
    }

    private static <T> void feed(KeyedOneInputStreamOperatorTestHarness<String, T, ?> harness, List<T> elements)
            throws Exception {
        for (T element : elements) {
            harness.processElement(element, 0);
        }
    }

    private static <T> List<T> pick(FlatMapFunction<ReadBack, T> kind, ReadBack row) throws Exception {
        List<T> picked = new ArrayList<>();
        kind.flatMap(row, new ListCollector<>(picked));
        return picked;
    }

    private static <T> List<T> drain(Queue<?> output, Class<T> type) {
        List<T> values = new ArrayList<>();
        for (Object element; output != null && (element = output.poll()) != null; ) {
            if (element instanceof StreamRecord<?> record) {
                values.add(type.cast(record.getValue()));
            }
        }
        return values;
    }

    private static <T> org.apache.flink.api.common.typeutils.TypeSerializer<T> serializerOf(Class<T> type) {
        var settings = new org.apache.flink.api.common.serialization.SerializerConfigImpl();
        settings.setGenericTypes(false);
        return FlinkTypes.of(type).createSerializer(settings);
    }
}
