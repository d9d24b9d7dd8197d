package dev.weir.operators.transfer;

import static dev.weir.testing.Samples.NOON;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Iterables;
import dev.weir.model.alarm.HealthReport;
import dev.weir.model.catalog.CatalogRow;
import dev.weir.model.catalog.DescriptionWriter;
import dev.weir.model.catalog.Mirror;
import dev.weir.model.granule.Blob;
import dev.weir.model.granule.BlobKind;
import dev.weir.model.granule.GranuleKey;
import dev.weir.model.ledger.Copy;
import dev.weir.model.ledger.EventType;
import dev.weir.model.ledger.LedgerEvent;
import dev.weir.model.lifecycle.TransferEffect;
import dev.weir.model.lifecycle.TransferOrder;
import dev.weir.model.naming.StoredNames;
import dev.weir.model.workflow.Workflow;
import dev.weir.operators.MemoryStores;
import dev.weir.operators.QueuedWorkers;
import dev.weir.operators.SideOutputs;
import dev.weir.operators.alarm.AlarmMonitor;
import dev.weir.operators.ingest.TextVision;
import dev.weir.testing.Samples;
import dev.weir.testing.TextVideos;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.state.StateBackend;
import org.apache.flink.streaming.util.KeyedOneInputStreamOperatorTestHarness;

/** The Transfers operator on one unlimited link. The test moves its time and does its workers' work. */
final class TransferRig implements AutoCloseable {
    static final int SLOTS = 4;
    static final Duration DESCRIBING = Duration.ofSeconds(30);

    final MemoryStores stores = new MemoryStores();

    private final QueuedWorkers workers = new QueuedWorkers();

    /** Transfers that have started and not yet run. */
    final Deque<Runnable> started = workers.work;

    private final List<LedgerEvent> ledger = new ArrayList<>();
    private final StateBackend backend;
    private KeyedOneInputStreamOperatorTestHarness<String, OrderChange, CatalogRow> harness;
    private long now = NOON.toEpochMilli();
    private long marker;

    private final Workflow workflow;
    private final Mirror mirror;
    private DescriptionWriter.Opener describers = (tier, store) -> Optional.empty();

    TransferRig(StateBackend backend) throws Exception {
        this(backend, Samples.workflow(Path.of("site"), null, null), wire -> {});
    }

    TransferRig(StateBackend backend, Workflow workflow, Mirror mirror) throws Exception {
        this.workflow = workflow;
        this.mirror = mirror;
        this.backend = backend;
        start(null);
    }

    /** Starts again, with a description in the first tier. */
    void describeWith(DescriptionWriter describer) throws Exception {
        describers = (tier, store) -> Optional.of(describer).filter(any -> tier.equals("hot"));
        restore(null);
    }

    /** Spools a blob, and orders its copy. The name is that of the granule, the spool object and the copy. */
    TransferOrder order(String name, String tier, int priority, int ageSeconds) throws Exception {
        byte[] content = name.getBytes(UTF_8);
        stores.spool.objects.put(name, content);
        Blob blob = new Blob("frames.tar", BlobKind.PRIMARY, content.length, StoredNames.sha256(content));
        Copy copy = new Copy(blob.name(), tier, "ingest1", name);
        GranuleKey key = new GranuleKey("gate", "1", name, 1);
        return issue(new TransferOrder(
                TransferEffect.STORE,
                key,
                blob,
                name,
                copy,
                "uplink",
                priority,
                NOON.plusSeconds(ageSeconds),
                null,
                "",
                null));
    }

    TransferOrder orderFreeing(TransferOrder stored) throws Exception {
        withdraw(stored);
        return issue(new TransferOrder(
                TransferEffect.FREE_SPOOL,
                stored.granule(),
                stored.blob(),
                stored.spoolObject(),
                stored.copy(),
                stored.link(),
                TransferOrder.HOUSEKEEPING,
                stored.age(),
                null,
                "",
                null));
    }

    TransferOrder issue(TransferOrder order) throws Exception {
        harness.processElement(OrderChange.issue(order), 0);
        return order;
    }

    void withdraw(TransferOrder order) throws Exception {
        harness.processElement(OrderChange.withdraw(order), 0);
    }

    void marker() throws Exception {
        watermark(++marker);
    }

    void watermark(long time) throws Exception {
        harness.processWatermark(time);
    }

    void finish(Runnable transfer) throws Exception {
        transfer.run();
        harness.setProcessingTime(now);
    }

    /** A marker, and then all the work that can be done without time passing. */
    void drain() throws Exception {
        marker();
        while (!started.isEmpty()) {
            finish(started.remove());
        }
    }

    void skip(Duration time) throws Exception {
        now += time.toMillis();
        harness.setProcessingTime(now);
    }

    void runFor(Duration time) throws Exception {
        for (long second = 0; second < time.toSeconds(); second++) {
            skip(Duration.ofSeconds(1));
            drain();
        }
    }

    /** Takes the started transfers away, so that they hang until the test finishes them. */
    List<Runnable> hang() {
        List<Runnable> hung = List.copyOf(started);
        started.clear();
        return hung;
    }

    List<LedgerEvent> events(EventType type) {
        harness.extractOutputValues().forEach(row -> ledger.add(row.event()));
        harness.getOutput().clear();
        return ledger.stream().filter(event -> event.type() == type).toList();
    }

    List<String> stored() {
        return events(EventType.STORED).stream()
                .map(event -> event.granule().granuleId())
                .toList();
    }

    HealthReport.Link vitals() {
        return Iterables.getLast(harness.getSideOutput(AlarmMonitor.HEALTH))
                .getValue()
                .link();
    }

    String trouble() {
        return ((TransferOperator) harness.getOperator()).trouble();
    }

    int stateEntries() {
        return harness.numKeyedStateEntries();
    }

    OperatorSubtaskState checkpoint() throws Exception {
        return harness.snapshot(1, now);
    }

    /** Forgets the ledger and all that was running. */
    void restore(OperatorSubtaskState state) throws Exception {
        harness.close();
        started.clear();
        ledger.clear();
        start(state);
    }

    @Override
    public void close() throws Exception {
        harness.close();
    }

    private void start(OperatorSubtaskState state) throws Exception {
        var operator = new TransferOperator(
                        workflow, stores, new TextVision(), new TextVideos(), () -> mirror, describers, DESCRIBING)
                .withWorkers(() -> workers);
        harness = new KeyedOneInputStreamOperatorTestHarness<>(operator, OrderChange::link, Types.STRING);
        harness.setStateBackend(backend);
        if (state != null) {
            harness.initializeState(state);
        }
        harness.open();
        SideOutputs.reuseSerializers(harness);
        harness.setProcessingTime(now);
    }
}
