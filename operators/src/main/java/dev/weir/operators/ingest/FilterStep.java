package dev.weir.operators.ingest;

import dev.weir.filters.run.FilterLoader;
import dev.weir.filters.run.FilterRunner;
import dev.weir.filters.run.Findings;
import dev.weir.filters.run.ResultSpool;
import dev.weir.model.catalog.UnrecoverableException;
import dev.weir.model.feed.JobReading;
import dev.weir.model.workflow.CollectionId;
import dev.weir.model.workflow.CollectionSpec;
import dev.weir.operators.FatalFailures;
import dev.weir.operators.LiveWork;
import dev.weir.operators.ReadingMetrics;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.streaming.api.functions.ProcessFunction;
import org.apache.flink.util.Collector;
import org.apache.flink.util.IOUtils;

/**
 * The operator of one filter, for all collections that have a filter of this id at this place in their graph. It runs
 * the filter on the task's thread, so each instance keeps one core busy.
 */
public final class FilterStep extends ProcessFunction<FilterPass, FilterPass> {
    private static final long serialVersionUID = 1L;

    private final IngestParts parts;
    private final String filterId;

    private transient OpenContent content;
    private transient Map<CollectionId, FilterRunner> runners;
    private transient AtomicLong steps;

    public FilterStep(IngestParts parts, String filterId) {
        this.parts = parts;
        this.filterId = filterId;
    }

    @Override
    public void open(OpenContext context) {
        content = OpenContent.ofThisThread(parts);
        runners = new HashMap<>();
        steps = ReadingMetrics.number(getRuntimeContext().getMetricGroup(), JobReading.FILTER_STEPS);
    }

    @Override
    public void processElement(FilterPass pass, Context context, Collector<FilterPass> out) throws IOException {
        FilterRunner runner = runners.computeIfAbsent(pass.collection(), this::runnerFor);
        Findings findings;
        try (LiveWork work = LiveWork.begin()) {
            findings = runner.run(
                    pass.granule(), content.of(pass), pass.findings(), new ResultSpool(content.spool, pass.granule()));
        } catch (UnrecoverableException unusableModel) {
            throw FatalFailures.failure(unusableModel);
        }
        out.collect(new FilterPass(pass.granule(), pass.chunk(), findings));
    }

    @Override
    public void close() throws Exception {
        if (runners != null) {
            runners.values().forEach(FilterRunner::close);
        }
        IOUtils.closeAll(content);
    }

    private FilterRunner runnerFor(CollectionId id) {
        CollectionSpec collection = parts.collection(id);
        return new FilterRunner(
                collection.allFilters().find(filterId).orElseThrow(),
                collection,
                new FilterLoader(parts.vision()),
                steps::incrementAndGet);
    }
}
