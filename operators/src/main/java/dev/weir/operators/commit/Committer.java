package dev.weir.operators.commit;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import dev.weir.model.catalog.CatalogRow;
import dev.weir.model.catalog.CatalogWriter;
import dev.weir.model.catalog.UnrecoverableException;
import dev.weir.model.feed.JobReading;
import dev.weir.model.granule.RoutedGranule;
import dev.weir.model.reject.Reject;
import dev.weir.operators.FatalFailures;
import dev.weir.operators.LabelledGauges;
import dev.weir.operators.Metric;
import dev.weir.operators.ReadingMetrics;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.TwoInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The operators "Commit …", which write rows to the catalog on the task's thread. Each commits rows a moment after they
 * arrive, and always before it lets a checkpoint pass. So the catalog is never behind a checkpoint, no row waits in
 * state, and neither job ids nor checkpoint numbers play any part in a commit. Rows that a restart makes again are
 * stopped upstream, by the read-back. An idle job commits nothing.
 *
 * <p>The second input brings the writer token. Run it with a parallelism of 1.
 */
public final class Committer extends AbstractStreamOperator<Void>
        implements TwoInputStreamOperator<CatalogRow, String, Void> {
    private static final long serialVersionUID = 1L;
    private static final int MAX_BUFFERED = 50_000;

    /** So much of the JSON of filters' results counts as one buffered row. */
    private static final int CHARS_IN_A_ROW = 500;

    /** After so many commits with no pause between, the rows are taken for a backlog. */
    private static final int BUSY_AFTER = 5;

    private final CatalogWriter.Opener opener;
    private final Duration delay;
    private final Duration busyDelay;

    private transient List<CatalogRow> rows;
    private transient int buffered;
    private transient @Nullable CatalogWriter writer;
    private transient boolean scheduled;
    private transient long committedAt;
    private transient int commitsWithoutPause;
    private transient AtomicLong rowsCommitted;
    private transient AtomicLong granulesCommitted;
    private transient AtomicLong rejectsCommitted;
    private transient LabelledGauges gauges;

    /** Rows gather for {@code delay}, or for {@code busyDelay} while they come without a pause. */
    public Committer(CatalogWriter.Opener opener, Duration delay, Duration busyDelay) {
        this.busyDelay = busyDelay;
        this.opener = opener;
        this.delay = delay;
    }

    @Override
    public void open() {
        rows = new ArrayList<>();
        gauges = new LabelledGauges(getMetricGroup());
        rowsCommitted = ReadingMetrics.number(getMetricGroup(), JobReading.ROWS_COMMITTED);
        granulesCommitted = ReadingMetrics.number(getMetricGroup(), JobReading.GRANULES_CATALOGED);
        rejectsCommitted = ReadingMetrics.number(getMetricGroup(), JobReading.INPUTS_REJECTED);
    }

    @Override
    public void processElement1(StreamRecord<CatalogRow> element) {
        CatalogRow row = element.getValue();
        rows.add(row);
        buffered += 1 + row.detections().size() + row.resultChars() / CHARS_IN_A_ROW;
        if (buffered >= MAX_BUFFERED && writer != null) {
            commit();
        } else {
            schedule();
        }
    }

    @Override
    public void processElement2(StreamRecord<String> token) {
        writer = opener.open(token.getValue());
        schedule();
    }

    /** The token precedes the first marker, and that precedes every row, so a barrier never finds rows without it. */
    @Override
    public void prepareSnapshotPreBarrier(long checkpointId) {
        commit();
    }

    @Override
    public void finish() {
        commit();
    }

    @Override
    public void close() throws Exception {
        if (writer != null) {
            writer.close();
        }
        super.close();
    }

    private void schedule() {
        if (scheduled || rows.isEmpty() || writer == null) {
            return;
        }
        scheduled = true;
        long now = getProcessingTimeService().getCurrentProcessingTime();
        commitsWithoutPause = now - committedAt < delay.toMillis() ? Math.min(BUSY_AFTER, commitsWithoutPause + 1) : 0;
        long due = now + (commitsWithoutPause == BUSY_AFTER ? busyDelay : delay).toMillis();
        var unused = getProcessingTimeService().registerTimer(due, time -> {
            scheduled = false;
            commit();
            committedAt = getProcessingTimeService().getCurrentProcessingTime();
        });
    }

    private void commit() {
        if (rows.isEmpty()) {
            return;
        }
        try {
            requireNonNull(writer, "rows came before the writer token").commit(rows);
        } catch (IOException | UnrecoverableException e) {
            throw FatalFailures.failure(e);
        }

        for (CatalogRow row : rows) {
            granulesCommitted.addAndGet(row.granule() == null ? 0 : 1);
            for (Reject reject : row.rejects()) {
                rejectsCommitted.incrementAndGet();
                String code = reject.code().name().toLowerCase(Locale.ROOT);
                gauges.add(Metric.REJECTS, 1, reject.collection().toString(), code);
            }
        }
        logRouting();
        rowsCommitted.addAndGet(rows.size());
        rows = new ArrayList<>();
        buffered = 0;
    }

    /** Routing is logged here and not by the routers, so that there is one line for each commit. */
    private void logRouting() {
        Multiset<String> routes = TreeMultiset.create();
        rows.stream()
                .flatMap(row -> Stream.ofNullable(row.granule()))
                .map(RoutedGranule::routing)
                .forEach(routing -> routes.add(routing.tier() + " at priority " + routing.priority()));
        if (!routes.isEmpty()) {
            LoggerFactory.getLogger(Committer.class).info("Routed {} granules: {}", routes.size(), routes.entrySet());
        }
    }
}
