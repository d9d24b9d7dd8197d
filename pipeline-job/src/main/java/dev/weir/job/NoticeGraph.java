package dev.weir.job;

import static dev.weir.job.Steps.pick;
import static dev.weir.job.Steps.single;
import static dev.weir.job.Steps.step;

import dev.weir.connectors.fetch.SpoolingFetcher;
import dev.weir.connectors.source.NoticeFeeds;
import dev.weir.model.admission.NoticeEvent;
import dev.weir.model.admission.ScanTimeCandidate;
import dev.weir.model.admission.ScanTimeClaim;
import dev.weir.model.admission.WithdrawalSearchPart;
import dev.weir.model.catalog.CatalogRow;
import dev.weir.model.catalog.ReadBack;
import dev.weir.model.granule.Granule;
import dev.weir.model.lifecycle.LostBlobs;
import dev.weir.model.workflow.CmrSpec;
import dev.weir.model.workflow.CollectionId;
import dev.weir.model.workflow.CollectionSpec;
import dev.weir.model.workflow.NoticeSource;
import dev.weir.model.workflow.Workflow;
import dev.weir.operators.fetch.GranuleReader;
import dev.weir.operators.ingest.FilterPass;
import dev.weir.operators.ingest.GranuleAdmission;
import dev.weir.operators.ingest.NoticeHistoryUpdate;
import dev.weir.operators.ingest.ScanTimeFilter;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;

/** Builds the ingest half for satellite granules, for {@link WeirJob}. Only the sources depend on the collections. */
final class NoticeGraph {
    /** The rows for the catalog, and how far the searches for withdrawals have come. */
    record Outputs(DataStream<CatalogRow> rows, DataStream<WithdrawalSearchPart.Settled> searches) {}

    private NoticeGraph() {}

    static Outputs build(
            SourceGraph sources,
            JobParts parts,
            DataStream<ReadBack> readBack,
            DataStream<LostBlobs> losses,
            int parallelism) {
        Workflow workflow = parts.workflow();
        var rereader = new RedrivenNotices(workflow, parts.clock());
        var redriven = pick("Redriven notices", "redriven-notices", readBack, rereader, NoticeEvent.class);
        var known =
                pick("Known revisions", "lineage-news", readBack, NoticeHistoryUpdate::from, NoticeHistoryUpdate.class);
        var lost = step(
                "Lost granules",
                "lost-granules",
                losses.flatMap(NoticeHistoryUpdate::fromLoss),
                NoticeHistoryUpdate.class);
        var notices = NoticeSource.of(workflow).stream()
                .map(source -> source(sources, parts, source))
                .reduce(redriven, DataStream::union)
                .keyBy(NoticeHistoryUpdate::keyOf)
                .connect(known.union(lost).keyBy(NoticeHistoryUpdate::key));
        var admission = new GranuleAdmission(workflow, parts.stores(), parts.clock());
        var admitted = step("Admission (granules)", "granule-admission", notices.process(admission));

        var fetches = admitted.getSideOutput(GranuleAdmission.FETCHES).keyBy(GranuleReader::keyOf);
        var reader = new GranuleReader(workflow, SpoolingFetcher.factory(workflow, parts.stores(), parts.clock()));
        // There is one, since its fetches share the room in the spool.
        var fetched = single("DataReader (granules)", "granule-reader", fetches, reader, Granule.class);
        sources.listenTo(fetched);

        var scans = fetched.getSideOutput(GranuleReader.CONTENDERS)
                .keyBy(ScanTimeCandidate::scan)
                .connect(admitted.getSideOutput(GranuleAdmission.CLAIMS).keyBy(ScanTimeClaim::scan));
        var sole = single("Scan times", "scan-times", scans.process(new ScanTimeFilter(parts.stores(), parts.clock())));

        DataStream<CatalogRow> rows = route(admitted, parts, "referenced")
                .union(
                        filterAndRoute(fetched, sole, parts, parallelism),
                        sole.getSideOutput(ScanTimeFilter.REJECTS),
                        admitted.getSideOutput(GranuleAdmission.ROWS),
                        fetched.getSideOutput(GranuleReader.ROWS));
        return new Outputs(rows, admitted.getSideOutput(GranuleAdmission.SEARCHES));
    }

    /** Where no collection has filters, each stream gets a router of its own, which spares a granule one hop. */
    private static DataStream<CatalogRow> filterAndRoute(
            SingleOutputStreamOperator<Granule> fetched,
            SingleOutputStreamOperator<Granule> sole,
            JobParts parts,
            int parallelism) {
        List<CollectionSpec> collections = parts.workflow().collections().stream()
                .filter(CollectionSpec::takesNotices)
                .toList();
        if (collections.stream()
                .allMatch(collection -> collection.filtersOf(false).isEmpty())) {
            return route(fetched, parts, "fetched").union(route(sole, parts, "sole"));
        }
        var granules = step(
                        "Fetched granules",
                        "granules-to-filter",
                        fetched.union(sole).rebalance().map(FilterPass::of))
                .setParallelism(parallelism);
        return FilterLines.build(granules, parts, collections, false);
    }

    private static DataStream<CatalogRow> route(
            SingleOutputStreamOperator<Granule> granules, JobParts parts, String kind) {
        var unfiltered = step("No filters", "unfiltered-" + kind, granules.map(FilterPass::of))
                .setParallelism(granules.getParallelism());
        return FilterLines.route(unfiltered, parts, "PriorityRouter (" + kind + ")", "route-" + kind);
    }

    private static DataStream<NoticeEvent> source(SourceGraph sources, JobParts parts, NoticeSource source) {
        String names = source.collections().stream().map(CollectionSpec::name).collect(Collectors.joining(", "));
        // A folder that may hold frames too is reported on by their source.
        List<CollectionId> reportsFor = source.collections().stream()
                .filter(collection -> !collection.takesFrames())
                .map(CollectionSpec::id)
                .toList();
        return sources.add(
                NoticeEvent.class,
                position -> NoticeFeeds.open(source, parts.stores()::spool, parts.once(), position, parts.clock()),
                (source.source() instanceof CmrSpec ? "CMR poller (" : "Notices (") + names + ")",
                "notices-" + source.id(),
                reportsFor);
    }
}
