package dev.weir.testing;

import dev.weir.model.granule.Blob;
import dev.weir.model.granule.BlobKind;
import dev.weir.model.granule.DetectionSummary;
import dev.weir.model.granule.FilterResult;
import dev.weir.model.granule.GranuleKey;
import dev.weir.model.granule.Reprocessing;
import dev.weir.model.granule.Routing;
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
import dev.weir.model.workflow.BlobRoute;
import dev.weir.model.workflow.CollectionId;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/** Makes ledger events with random content, for tests of what stores them. */
public final class RandomEvents {
    private final Random random;

    private RandomEvents(long seed) {
        random = new Random(seed);
    }

    /** Events of every type, in every record that can carry it, with each optional field now present and now absent. */
    public static List<LedgerEvent> ofEveryKind(long seed) {
        return Stream.of(EventType.values()).flatMap(new RandomEvents(seed)::of).toList();
    }

    private Stream<LedgerEvent> of(EventType type) {
        CollectionId collection = new CollectionId(text(), text());
        GranuleKey key = new GranuleKey(collection.name(), collection.version(), text(), 1 + random.nextInt(9));
        if (type.name().startsWith("REDRIVE")) {
            Redrive redrive = new Redrive(collection, text(), random.nextInt(9), maybe(text()));
            return Stream.of(LedgerEvent.ofRedrive(type, text(), redrive, text(), time()));
        }
        if (type == EventType.REPROCESSED) {
            Reprocessing made = new Reprocessing(
                    text(),
                    List.of(new FilterResult(text(), text(), FilterResult.Status.OK, "{}", "[]")),
                    List.of(new Blob(text(), BlobKind.DERIVED, random.nextInt(99), text())),
                    new DetectionSummary(maybe(Map.of(text(), 2)), maybe(12.5), random.nextInt(9), random.nextInt(9)),
                    new Routing(1 + random.nextInt(9), text(), text(), List.of(new BlobRoute(text(), 1, text()))),
                    maybe(text()));
            return Stream.of(new ResultEvent(text(), time(), text(), key, text(), made, maybe(text())));
        }
        Copy copy = new Copy(text(), text(), text(), text());
        RequestTerms terms = new RequestTerms(text(), random.nextInt(3), maybe(text()));
        Notice notice = new Notice(
                collection,
                key.granuleId(),
                new MessageDelivery(text(), text(), random.nextInt(9), text(), time(), random.nextBoolean()),
                new ProviderRevision(text(), maybe(text()), maybe(2), maybe(time())),
                new SceneTimes(maybe(time()), maybe(time()), maybe(time()), false),
                List.of(new RemoteFile(text(), List.of(text()), maybe(3L), null, null)));
        return Stream.of(
                LedgerEvent.ofCopy(type, key, copy, maybe(text()), maybe(time()), time(), text())
                        .holding(maybe(new ReducedContent(text(), random.nextInt(99), text())))
                        .by(text()),
                LedgerEvent.ofGranule(type, maybe(text()), key, text(), time(), maybe(text()))
                        .byRule(maybe(text()))
                        .on(maybe(terms)),
                LedgerEvent.ofOperation(type, text(), collection, text(), time(), maybe(text()))
                        .on(maybe(terms)),
                LedgerEvent.ofNotice(type, notice, maybe(key), time(), maybe(text())),
                LedgerEvent.ofJob(type, maybe(text()), maybe(collection), maybe(text()), time(), time(), maybe(text()))
                        .by(text()));
    }

    private String text() {
        return random.nextInt(8) == 0 ? "" : "é " + random.nextInt(1000);
    }

    private Instant time() {
        return Instant.EPOCH.plus(random.nextLong(1L << 51), ChronoUnit.MICROS);
    }

    private <T> T maybe(T value) {
        return random.nextBoolean() ? value : null;
    }
}
