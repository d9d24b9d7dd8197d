package dev.weir.catalog.table;

import static dev.weir.testing.Samples.GATE;
import static dev.weir.testing.Samples.NOON;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.catalog.CatalogFixture;
import dev.weir.model.catalog.CatalogRow;
import dev.weir.model.catalog.ReadBack;
import dev.weir.model.catalog.UnrecoverableException;
import dev.weir.model.granule.Footage;
import dev.weir.model.granule.Granule;
import dev.weir.model.granule.GranuleKey;
import dev.weir.model.granule.RoutedGranule;
import dev.weir.model.granule.Routing;
import dev.weir.model.granule.Timeline;
import dev.weir.model.ledger.Copy;
import dev.weir.model.ledger.EventType;
import dev.weir.model.ledger.LedgerEvent;
import dev.weir.model.reject.Redrive;
import dev.weir.model.reject.Reject;
import dev.weir.model.reject.RejectCode;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.iceberg.data.Record;
import org.junit.jupiter.api.Test;

class RowsTest extends CatalogFixture {
    @Test
    void everyKindOfRowComesBackAsItWasCommitted() throws IOException {
        Granule plain = granule("a").granule();
        Instant early = Instant.parse("1958-03-01T00:00:00.000001Z");
        Routing routing = new Routing(0, "froid é", "route 1: a == \"b\"\n");
        List<RoutedGranule> granules = List.of(
                granule("a"),
                new RoutedGranule(
                        new Granule(
                                new GranuleKey("日本", "2", "b", 3),
                                "far",
                                new Timeline(null, null, null, null, NOON, NOON),
                                null,
                                null,
                                List.of(),
                                List.of(),
                                "b"),
                        routing),
                new RoutedGranule(
                        new Granule(
                                plain.key(),
                                "local",
                                new Timeline(
                                        early,
                                        early.plusSeconds(1),
                                        early.plusSeconds(2),
                                        early.plusSeconds(3),
                                        NOON,
                                        NOON.plusSeconds(1)),
                                new Footage("", 7, Map.of(), 12.5, true),
                                null,
                                plain.blobs(),
                                plain.inputs(),
                                "c"),
                        routing));
        List<Reject> rejects = Stream.concat(
                        Stream.of(reject("a")),
                        Stream.of(RejectCode.values())
                                .map(code -> new Reject(GATE, "/in/'é'", "id", 2, "north", early, code, "why", NOON)))
                .toList();
        List<LedgerEvent> events = Stream.of(EventType.values())
                .map(type -> type.name().startsWith("REDRIVE")
                        ? LedgerEvent.ofRedrive(type, "op", new Redrive(GATE, "/in/a b.jpg", 2), "ann", NOON)
                        : LedgerEvent.ofCopy(
                                type, plain.key(), new Copy("b", "hot", "o", "k"), "file:///k", early, NOON, "why"))
                .toList();
        List<CatalogRow> rows = new ArrayList<>();
        granules.forEach(row -> rows.add(CatalogRow.of(row, List.of())));
        rejects.forEach(row -> rows.add(CatalogRow.of(row)));
        events.forEach(row -> rows.add(CatalogRow.of(row)));
        writer.commit(rows);

        List<ReadBack> read = poll(feed("p", null)).records;
        assertThat(read.stream().map(ReadBack::granule).filter(Objects::nonNull))
                .isEqualTo(granules);
        assertThat(read.stream().map(ReadBack::reject).filter(Objects::nonNull)).isEqualTo(rejects);
        assertThat(read.stream().map(ReadBack::event).filter(Objects::nonNull)).isEqualTo(events);
    }

    @Test
    void anUnknownEventIsRefused() {
        Record row = LedgerRows.write(WeirTable.LEDGER.schema(), event("a"), "local", NOON);
        assertThat(row.getField("event")).isEqualTo("stored");
        row.setField("event", "teleported");
        assertThatThrownBy(() -> LedgerRows.read(row))
                .isInstanceOf(UnrecoverableException.class)
                .hasMessageContaining("the event 'teleported', which this version of Weir does not know");
    }
}
