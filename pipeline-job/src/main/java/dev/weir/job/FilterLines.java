package dev.weir.job;

import static dev.weir.job.Steps.step;

import com.google.common.collect.Lists;
import dev.weir.model.catalog.CatalogRow;
import dev.weir.model.workflow.CollectionId;
import dev.weir.model.workflow.CollectionSpec;
import dev.weir.model.workflow.FilterSpec;
import dev.weir.operators.ingest.DataReader;
import dev.weir.operators.ingest.FilterPass;
import dev.weir.operators.ingest.FilterStep;
import dev.weir.operators.ingest.Packer;
import dev.weir.operators.ingest.PriorityRouter;
import dev.weir.storage.spool.RecipeStore;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;

/**
 * Builds the steps from a granule's first filter to its route, for {@link CameraGraph} and {@link NoticeGraph}. Each
 * filter is an operator under its id. They form a line, in which each stands behind those that it comes after, so that
 * Flink chains them and they share decoded frames. Collections whose graphs have the same shape share a line.
 */
final class FilterLines {
    private FilterLines() {}

    /** The stream must have only granules of these collections. */
    static DataStream<CatalogRow> build(
            SingleOutputStreamOperator<FilterPass> granules,
            JobParts parts,
            List<CollectionSpec> collections,
            boolean footage) {
        Map<List<String>, List<CollectionSpec>> byShape = collections.stream()
                .collect(Collectors.groupingBy(
                        collection ->
                                Lists.transform(collection.filtersOf(footage).filters(), FilterLines::nameOf),
                        LinkedHashMap::new,
                        Collectors.toList()));
        List<DataStream<CatalogRow>> lines = new ArrayList<>();
        for (List<CollectionSpec> alike : byShape.values()) {
            String uid = (footage ? "chunks-" : "granules-") + lines.size() + "-";
            SingleOutputStreamOperator<FilterPass> line = granules;
            if (byShape.size() > 1) {
                Set<CollectionId> ids = Set.copyOf(Lists.transform(alike, CollectionSpec::id));
                String names = String.join(", ", Lists.transform(alike, CollectionSpec::name));
                line = beside(
                        granules,
                        "Filters of " + names,
                        uid + "choice",
                        line.filter(pass -> ids.contains(pass.collection())));
            }
            for (FilterSpec filter : alike.get(0).filtersOf(footage).filters()) {
                line = beside(
                        granules,
                        nameOf(filter),
                        uid + "filter-" + filter.id(),
                        line.process(new FilterStep(parts.ingest(), filter.id())));
            }
            var packed = beside(granules, "Packer", uid + "packer", line.process(new Packer(parts.ingest())));
            lines.add(route(packed, parts, "PriorityRouter", uid + "router")
                    .union(packed.getSideOutput(DataReader.REJECTS)));
        }
        return lines.stream().reduce(DataStream::union).orElseThrow();
    }

    /** Chained to its input, so that a granule crosses the network once. */
    static DataStream<CatalogRow> route(
            SingleOutputStreamOperator<FilterPass> granules, JobParts parts, String name, String uid) {
        var routed = granules.map(new PriorityRouter(parts.workflow(), parts.stores(), new RecipeStore()));
        return step(name, uid, routed, CatalogRow.class).setParallelism(granules.getParallelism());
    }

    private static String nameOf(FilterSpec filter) {
        return filter.id() + (filter.after().isEmpty() ? "" : " (after " + String.join(", ", filter.after()) + ")");
    }

    private static SingleOutputStreamOperator<FilterPass> beside(
            DataStream<FilterPass> head, String name, String uid, SingleOutputStreamOperator<FilterPass> step) {
        return step(name, uid, step).setParallelism(head.getParallelism());
    }
}
