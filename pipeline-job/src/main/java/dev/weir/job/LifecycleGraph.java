package dev.weir.job;

import dev.weir.connectors.response.KafkaResponses;
import dev.weir.model.alarm.Vitals;
import dev.weir.model.capacity.Occupancy;
import dev.weir.model.catalog.CatalogRow;
import dev.weir.model.catalog.ReadBack;
import dev.weir.model.ledger.LedgerEvent;
import dev.weir.model.lifecycle.Loss;
import dev.weir.model.notice.SearchPart;
import dev.weir.model.workflow.Workflow;
import dev.weir.operators.TimingState;
import dev.weir.operators.alarm.Monitor;
import dev.weir.operators.capacity.Capacity;
import dev.weir.operators.lifecycle.GranuleNews;
import dev.weir.operators.lifecycle.Lifecycle;
import dev.weir.operators.lifecycle.LifecycleOperator;
import dev.weir.operators.lifecycle.Redrives;
import dev.weir.operators.response.Responder;
import dev.weir.operators.response.ResponseNews;
import dev.weir.operators.rolloff.CrossCollection;
import dev.weir.operators.rolloff.Operations;
import dev.weir.operators.rolloff.RolloffNews;
import dev.weir.operators.rolloff.Steps;
import dev.weir.operators.transfer.OrderChange;
import dev.weir.operators.transfer.Transfers;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.transformations.TwoInputTransformation;

/** The lifecycle half: from the read-back to the ledger. */
final class LifecycleGraph {
    /** What it has to commit, and what its links say of themselves. */
    record Outputs(DataStream<CatalogRow> rows, DataStream<Vitals> vitals) {}

    private final DataStream<ReadBack> readBack;
    private final JobParts parts;
    private final SingleOutputStreamOperator<OrderChange> lifecycle;

    LifecycleGraph(DataStream<ReadBack> readBack, JobParts parts) {
        this.readBack = readBack;
        this.parts = parts;
        lifecycle = lifecycle(readBack, parts);
    }

    /** What it finds lost. */
    DataStream<Loss> losses() {
        return lifecycle.getSideOutput(Lifecycle.LOSSES);
    }

    Outputs build(DataStream<SearchPart.Settled> searches) {
        SingleOutputStreamOperator<CatalogRow> transferred = lifecycle
                .keyBy(OrderChange::link)
                .transform(
                        "Transfers",
                        TypeInformation.of(CatalogRow.class),
                        new Transfers(
                                parts.workflow(),
                                parts.stores(),
                                parts.vision(),
                                parts::openMirror,
                                parts.describers()))
                .uid("transfers")
                .setParallelism(1);
        DataStream<CatalogRow> evicted = lifecycle
                .getSideOutput(Lifecycle.OCCUPANCIES)
                .keyBy(Occupancy::tier)
                .process(new Capacity(parts.workflow(), parts.clock()))
                .name("Capacity")
                .uid("capacity");
        DataStream<CatalogRow> redriven = WeirJob.pick(
                        readBack, Redrives::eventsOf, LedgerEvent.class, "redrive-news", "Redrive requests")
                .keyBy(Redrives::keyOf)
                .process(new Redrives(parts.stores(), parts.clock()))
                .name("Redrives")
                .uid("redrives")
                .setParallelism(1);
        DataStream<CatalogRow> rows = transferred.union(
                lifecycle.getSideOutput(Lifecycle.EVENTS),
                rollOff(searches),
                respond(readBack, parts),
                evicted,
                redriven);
        return new Outputs(rows, transferred.getSideOutput(Monitor.VITALS));
    }

    private static SingleOutputStreamOperator<OrderChange> lifecycle(DataStream<ReadBack> readBack, JobParts parts) {
        KeyedStream<GranuleNews, String> news = WeirJob.pick(
                        readBack, GranuleNews::from, GranuleNews.class, "granule-news", "Granule news")
                .keyBy(GranuleNews::key);
        DataStream<LedgerEvent> timing =
                WeirJob.pick(readBack, TimingState::rowsOf, LedgerEvent.class, "timing-news", "Pauses and clock steps");
        SingleOutputStreamOperator<OrderChange> lifecycle = news.connect(timing.broadcast())
                .transform(
                        "Lifecycle",
                        TypeInformation.of(OrderChange.class),
                        new LifecycleOperator(new Lifecycle(parts.workflow(), parts.clock())))
                .uid("lifecycle");
        // Flink gives keyed state by itself only where both inputs are keyed.
        @SuppressWarnings("unchecked")
        var step = (TwoInputTransformation<GranuleNews, LedgerEvent, OrderChange>) lifecycle.getTransformation();
        step.setStateKeySelectors(news.getKeySelector(), null);
        step.setStateKeyType(news.getKeyType());
        return lifecycle;
    }

    private DataStream<CatalogRow> rollOff(DataStream<SearchPart.Settled> searches) {
        DataStream<RolloffNews> standings = lifecycle
                .getSideOutput(Lifecycle.STANDINGS)
                .keyBy(CrossCollection::keyOf)
                .process(new CrossCollection(parts.workflow()))
                .name("CrossCollection")
                .uid("cross-collection");
        DataStream<RolloffNews> steps = readBack.process(new Steps())
                .name("Operation news")
                .uid("operation-news")
                .setParallelism(1);
        DataStream<RolloffNews> news = standings.union(lifecycle.getSideOutput(Lifecycle.TALLIES), steps);
        // Only where a rule needs them, since the executions then wait for Admission's markers and barriers too.
        if (parts.workflow().collections().stream()
                .flatMap(collection -> collection.rolloff().rules().stream())
                .anyMatch(rule -> parts.workflow().withdrawableInvalidator(rule).isPresent())) {
            news = news.union(searches.map(RolloffNews::of, TypeInformation.of(RolloffNews.class))
                    .name("Searches for withdrawals")
                    .uid("withdrawal-searches"));
        }
        return news.keyBy(RolloffNews::key)
                .transform(
                        "Operations",
                        TypeInformation.of(CatalogRow.class),
                        new Operations(parts.workflow(), parts.webhook(), parts.clock(), parts.once()))
                .uid("operations")
                .setParallelism(1);
    }

    private static DataStream<CatalogRow> respond(DataStream<ReadBack> readBack, JobParts parts) {
        Workflow workflow = parts.workflow();
        return WeirJob.pick(
                        readBack,
                        (row, out) -> ResponseNews.from(workflow, row, out),
                        ResponseNews.class,
                        "response-news",
                        "Response news")
                .keyBy(ResponseNews::key)
                .transform(
                        "CNM responses",
                        TypeInformation.of(CatalogRow.class),
                        new Responder(workflow, KafkaResponses::new, parts.clock()))
                .uid("responses");
    }
}
