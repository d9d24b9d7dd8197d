package dev.weir.catalog.table;

import static dev.weir.testing.Samples.GATE;
import static dev.weir.testing.Samples.NOON;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.catalog.CatalogFixture;
import dev.weir.model.admission.AdmittedNotice;
import dev.weir.model.catalog.CatalogRow;
import dev.weir.model.catalog.ReadBack;
import dev.weir.model.catalog.UnrecoverableException;
import dev.weir.model.granule.Footage;
import dev.weir.model.granule.Granule;
import dev.weir.model.granule.GranuleKey;
import dev.weir.model.granule.Reprocessing;
import dev.weir.model.granule.RoutedGranule;
import dev.weir.model.granule.Routing;
import dev.weir.model.granule.Timeline;
import dev.weir.model.ledger.Copy;
import dev.weir.model.ledger.EventType;
import dev.weir.model.ledger.LedgerEvent;
import dev.weir.model.ledger.ReducedContent;
import dev.weir.model.ledger.RequestTerms;
import dev.weir.model.ledger.ResultEvent;
import dev.weir.model.notice.MessageDelivery;
import dev.weir.model.notice.Notice;
import dev.weir.model.notice.ProviderRevision;
import dev.weir.model.notice.RemoteFile;
import dev.weir.model.notice.SceneTimes;
import dev.weir.model.reject.Redrive;
import dev.weir.model.reject.Reject;
import dev.weir.model.reject.RejectCode;
import dev.weir.testing.Samples;
import dev.weir.testing.Scenes;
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
                // PurgeIT has the tombstones.
                .filter(type -> type != EventType.PURGED && type != EventType.FORGOTTEN)
                .<LedgerEvent>map(type -> type == EventType.REPROCESSED
                        ? ResultEvent.of(
                                "op",
                                plain,
                                new Reprocessing(
                                        "rerun-1",
                                        List.of(),
                                        plain.blobs(),
                                        plain.footage().summary(),
                                        routing,
                                        null),
                                NOON,
                                "why")
                        : type.name().startsWith("REDRIVE")
                                ? LedgerEvent.ofRedrive(type, "op", new Redrive(GATE, "/in/a b.jpg", 2), "ann", NOON)
                                : LedgerEvent.ofCopy(
                                        type,
                                        plain.key(),
                                        new Copy("b", "hot", "o", "k"),
                                        "file:///k",
                                        early,
                                        NOON,
                                        "why"))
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
    void soDoTheRowsOfNoticesRollOffAndTiering() throws IOException {
        Notice notice = new Notice(
                Scenes.RAIN,
                "é",
                new MessageDelivery("id", "/n.json", 2, "{}", NOON, true),
                new ProviderRevision("c", "G1-X", 4, NOON),
                new SceneTimes(NOON, null, NOON, false),
                List.of(
                        new RemoteFile("a.nc", List.of("s3://b/a.nc", "https://b/a.nc"), 3L, "MD5", "ff"),
                        new RemoteFile("a.txt", List.of("s3://b/a.txt"), null, null, null)));
        Granule granule =
                new AdmittedNotice(notice, 4, NOON.minusSeconds(9), 2, false).referenced("local", notice.times(), NOON);
        GranuleKey key = granule.key();
        RoutedGranule routed = new RoutedGranule(granule, new Routing(1, "hot", ""));
        Reject reject = notice.rejected(RejectCode.LOGIN_PAGE, "why", NOON);
        List<LedgerEvent> events = List.of(
                LedgerEvent.ofNotice(EventType.NOTIFIED, notice, null, NOON, null),
                LedgerEvent.ofNotice(EventType.NOTICE_ABSORBED, notice, key, NOON, "why"),
                LedgerEvent.ofRedrive(
                        EventType.REDRIVE_REQUESTED, "op", new Redrive(GATE, "/n.json", 2, "{}"), "ann", NOON),
                LedgerEvent.ofOperation(EventType.APPROVED, "op", GATE, "ann", NOON, null),
                LedgerEvent.ofGranule(EventType.ROLLED_OFF, "op", key, "weir", NOON, "why")
                        .byRule("science_date"),
                LedgerEvent.ofGranule(EventType.POPULATE_REQUESTED, "op", key, "ann", NOON, null)
                        .on(new RequestTerms("hot", 5, null)),
                LedgerEvent.ofGranule(EventType.DEMOTION_ORDERED, null, key, "weir", NOON, null)
                        .on(new RequestTerms("cold", 0, "")),
                Samples.event(EventType.STORED, key, new Copy("b", "cold", "o", "k"), NOON)
                        .holding(new ReducedContent("quality=9", 7, "ab")));

        writer.commit(Stream.concat(
                        Stream.of(CatalogRow.of(routed, List.of()), CatalogRow.of(reject)),
                        events.stream().map(CatalogRow::of))
                .toList());

        assertThat(poll(feed("p", null)).records)
                .filteredOn(row -> row.writerToken() == null)
                .isEqualTo(Stream.concat(
                                Stream.of(ReadBack.of(routed, Samples.NOON), ReadBack.of(reject)),
                                events.stream().map(ReadBack::of))
                        .toList());
    }

    /** Ledgers outlive releases. If this fails, mend the code and not the text. */
    @Test
    void aNoticeIsStoredUnderTheseKeys() {
        String stored = """
         {"collection":{"name":"rain","version":"13"},"granule_id":"g",\
         "delivery":{"input_id":"i","source":"s","attempt":1,"text":"{}","received_at":"2026-05-01T12:00:00Z","respond":false},\
         "edition":{"content_id":"c","series":"G1","number":2,"published_at":null},\
         "times":{"begin":null,"end":null,"produced":null,"from_id":false},\
         "files":[{"name":"a","uris":["s3://b/a"],"size_bytes":3,"checksum_type":"MD5","checksum":"ff"}]}""";

        assertThat(NoticeJson.write(NoticeJson.read(stored, Notice.class))).isEqualTo(stored);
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
