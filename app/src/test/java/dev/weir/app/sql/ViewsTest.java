package dev.weir.app.sql;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Joiner;
import com.google.common.collect.Lists;
import dev.weir.app.FilledCatalog;
import dev.weir.app.WithSite;
import dev.weir.model.alarm.AlarmKey;
import dev.weir.model.alarm.AlarmKind;
import dev.weir.model.alarm.AlarmRecorder;
import dev.weir.model.catalog.CatalogRow;
import dev.weir.model.freshness.Stage;
import dev.weir.model.freshness.StageTimes;
import dev.weir.model.granule.Blob;
import dev.weir.model.granule.BlobKind;
import dev.weir.model.granule.FilterResult;
import dev.weir.model.granule.Granule;
import dev.weir.model.granule.GranuleKey;
import dev.weir.model.granule.Reprocessing;
import dev.weir.model.granule.RoutedGranule;
import dev.weir.model.granule.Routing;
import dev.weir.model.granule.Timeline;
import dev.weir.model.ledger.Copy;
import dev.weir.model.ledger.EventType;
import dev.weir.model.ledger.LedgerEvent;
import dev.weir.model.ledger.ResultEvent;
import dev.weir.model.lifecycle.GranuleFacts;
import dev.weir.model.lifecycle.GranuleHistory;
import dev.weir.model.lifecycle.GranuleState;
import dev.weir.model.lifecycle.GranuleTracker;
import dev.weir.model.lifecycle.HomeTier;
import dev.weir.model.lifecycle.MatchedRule;
import dev.weir.model.lifecycle.PlacementRequest;
import dev.weir.model.lifecycle.PlacementRequests;
import dev.weir.model.lifecycle.PlacementRequests.Demotion;
import dev.weir.model.lifecycle.StoredCopy;
import dev.weir.model.lifecycle.TransferEffect;
import dev.weir.model.lifecycle.TransferOrder;
import dev.weir.model.rolloff.ExecutionProgress;
import dev.weir.model.time.RuleTiming;
import dev.weir.model.workflow.BlobRoute;
import dev.weir.model.workflow.RolloffSpec;
import dev.weir.testing.Samples;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each SQL view that restates a fold of the job gives that fold's answers, for seeded random histories. */
class ViewsTest extends WithSite {
    private static final Joiner WORDS = Joiner.on(' ').skipNulls();
    private static final List<String> DEMOTION_RULES = List.of(Demotion.ROUTE, Demotion.CAPACITY, MatchedRule.TIERING);

    private final List<String> states = new ArrayList<>();
    private final List<String> placement = new ArrayList<>();
    private final List<String> copies = new ArrayList<>();
    private final List<String> backlog = new ArrayList<>();
    private final List<String> blobs = new ArrayList<>();
    private final List<String> holds = new ArrayList<>();
    private final List<String> undecided = new ArrayList<>();
    private final Set<String> liveLeases = new HashSet<>();

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(longs = {1, 2})
    void forAnyHistoryWithRepeatsInAnyOrder(long seed) throws IOException {
        Random random = new Random(seed);
        List<CatalogRow> rows = new ArrayList<>();
        for (int i = 0; i < 500; i++) {
            RoutedGranule granule = new RoutedGranule(
                    Samples.granule("g" + i, Samples.NOON, 1, "hot").granule(), anyRouting("hot", random));
            GranuleKey key = granule.granule().key();
            List<Blob> known = new ArrayList<>(granule.granule().blobs());
            List<LedgerEvent> events = new ArrayList<>();
            for (int n = random.nextInt(28); n > 0; n--) {
                switch (random.nextInt(20)) {
                    case 0, 1 -> events.add(lossOrRefill(key, random));
                    case 2, 3 -> events.addAll(anyReprocessing(granule.granule(), known, random));
                    case 4 -> events.add(demotion(key, anyTier(random), anyOf(DEMOTION_RULES, random), random));
                    default -> events.add(Samples.anyEvent(key, known, random));
                }
            }
            Collections.shuffle(events, random);
            GranuleHistory history = GranuleHistory.EMPTY.with(GranuleFacts.of(granule));
            rows.add(CatalogRow.of(granule, List.of()));
            for (LedgerEvent event : events) {
                history = history.with(event);
                rows.addAll(Collections.nCopies(1 + random.nextInt(2), CatalogRow.of(event)));
            }
            expect("g" + i, history, Instant.now());
        }
        Collections.shuffle(rows, random);
        FilledCatalog.fill(site, "", rows);

        assertThat(
                        site.column(
                                "SELECT concat_ws(' ', granule_id, state, tier, held, reduced, pinned, priority, size_bytes) FROM live_granules"))
                .containsExactlyInAnyOrderElementsOf(states);
        assertThat(site.column("""
                        SELECT concat_ws(' ', granule_id, coalesce(home_tier, routed_tier), coalesce(epoch_ms(placed_at), 0),
                                         granule_id IN (SELECT granule_id FROM requests WHERE leased),
                                         CASE placed_by WHEN 'capacity' THEN 1 WHEN 'tiering' THEN %d ELSE priority END)
                        FROM current_granules LEFT JOIN placements USING (granule_id)
                        """.formatted(TransferOrder.BACKGROUND))).containsExactlyInAnyOrderElementsOf(placement);
        assertThat(
                        site.column(
                                "SELECT concat_ws(' ', granule_id, blob, uri, order_id, size_bytes, sha256, transform) FROM copies"))
                .containsExactlyInAnyOrderElementsOf(copies);
        assertThat(site.column("SELECT granule_id || ' ' || blob FROM backlog"))
                .containsExactlyInAnyOrderElementsOf(backlog);
        assertRows(blobs, """
                SELECT concat_ws(' ', granule_id, blob, epoch_ms(age), priority, if(own_route, routed_tier, NULL), lost IS NOT NULL)
                FROM blobs LEFT JOIN freed_blobs USING (granule_id, blob)
                """);
        assertRows(holds, "SELECT granule_id || ' ' || hold_id FROM holds");
        assertRows(
                undecided, "SELECT granule_id || ' ' || operation_id FROM operation_granules WHERE decided_at IS NULL");
        assertRows(liveLeases, "SELECT lease_id FROM leases WHERE status IN ('pending', 'active')");
    }

    @Test
    void theLiveRevisionIsThatOfTheFold() throws IOException {
        Random random = new Random(1);
        List<CatalogRow> rows = new ArrayList<>();
        List<String> live = new ArrayList<>();
        for (int i = 0; i < 300; i++) {
            GranuleHistory history = GranuleHistory.EMPTY;
            for (int revision = 1 + random.nextInt(3); revision > 0; revision--) {
                RoutedGranule granule =
                        granule("g" + i, revision, new Timeline(null, null, null, null, Samples.NOON, Samples.NOON));
                history = history.with(GranuleFacts.of(granule));
                rows.add(CatalogRow.of(granule, List.of()));
                for (int n = random.nextInt(12); n > 0; n--) {
                    LedgerEvent event = Samples.anyEvent(
                            granule.granule().key(), granule.granule().blobs(), random);
                    history = history.with(event);
                    rows.add(CatalogRow.of(event));
                }
            }
            boolean held = history.held();
            history.live()
                    .ifPresent(state -> live.add(
                            WORDS.join(state.key().granuleId(), state.key().revision(), state.stored(), held)));
        }
        FilledCatalog.fill(site, "", rows);

        assertRows(live, "SELECT concat_ws(' ', granule_id, revision, state = 'stored', held) FROM live_granules");
    }

    @Test
    void anExecutionIsAsFarAsTheJobHasIt() throws IOException {
        List<EventType> types = List.of(
                EventType.ROLLOFF_WAITING,
                EventType.ROLLOFF_WAITING,
                EventType.BRAKE_ENGAGED,
                EventType.MATCH_DOUBTFUL,
                EventType.APPROVED,
                EventType.WAIT_WAIVED,
                EventType.DELETION_ORDERED,
                EventType.OPERATION_SUCCEEDED,
                EventType.OPERATION_FAILED,
                EventType.OPERATION_CANCELLED);
        Random random = new Random(1);
        List<CatalogRow> rows = new ArrayList<>();
        List<String> expected = new ArrayList<>();
        for (int i = 0; i < 300; i++) {
            List<LedgerEvent> steps = new ArrayList<>();
            for (int n = random.nextInt(6); n >= 0; n--) {
                EventType type = n == 0 ? EventType.ROLLOFF_STARTED : types.get(random.nextInt(types.size()));
                steps.add(LedgerEvent.ofOperation(
                        type, "e" + i, Samples.GATE, "weir", Samples.NOON.plusSeconds(random.nextInt(9)), "why"));
            }
            steps.forEach(step -> rows.add(CatalogRow.of(step)));
            ExecutionProgress progress = ExecutionProgress.of(steps, RolloffSpec.NONE, RuleTiming.NONE, Samples.NOON);
            String status = progress.ended() ? "ended" : progress.ordered() ? "running" : "waiting";
            expected.add(WORDS.join(
                    "e" + i,
                    status,
                    status.equals("waiting") && progress.needsApproval(),
                    progress.waitEnd() == null
                            ? null
                            : progress.waitEnd()
                                    .minus(RolloffSpec.NONE.operatorWait())
                                    .toEpochMilli()));
        }
        FilledCatalog.fill(site, "", rows);

        assertRows(expected, """
                SELECT concat_ws(' ', operation_id, if(ended_at IS NULL, status, 'ended'), needs_approval, epoch_ms(waiting_since))
                FROM operations
                """);
    }

    @Test
    void theAlarmsThatStandAreThoseOfTheJob() throws IOException {
        Random random = new Random(1);
        AlarmRecorder job = new AlarmRecorder(Samples.workflow(site.root, null, null), null, event -> {});
        List<CatalogRow> rows = new ArrayList<>();
        for (int i = 0; i < 300; i++) {
            LedgerEvent step = LedgerEvent.ofJob(
                    random.nextBoolean() ? EventType.ALARM_RAISED : EventType.ALARM_CLEARED,
                    AlarmKind.CAMERA_SILENT.key(),
                    Samples.GATE,
                    "camera" + random.nextInt(50),
                    Samples.NOON.plusSeconds(random.nextInt(3)),
                    Samples.NOON.plusSeconds(random.nextInt(9)),
                    "why");
            job.read(step);
            rows.add(CatalogRow.of(step));
        }
        FilledCatalog.fill(site, "", rows);

        assertRows(
                Lists.transform(job.standing(), AlarmKey::subject),
                "SELECT subject FROM alarms WHERE cleared_at IS NULL");
    }

    @Test
    void aStageTakesAsLongAsTheLagMeterSays() throws IOException {
        Random random = new Random(1);
        Supplier<Instant> known = () -> Samples.NOON.minusSeconds(random.nextInt(9999));
        Supplier<Instant> perhaps = () -> random.nextInt(4) == 0 ? null : known.get();
        List<CatalogRow> rows = new ArrayList<>();
        List<String> expected = new ArrayList<>();
        for (int i = 0; i < 100; i++) {
            Timeline times = new Timeline(perhaps.get(), null, perhaps.get(), perhaps.get(), known.get(), known.get());
            rows.add(CatalogRow.of(granule("g" + i, 1, times), List.of()));
            for (Stage stage : List.of(Stage.PRODUCTION, Stage.PUBLICATION, Stage.POLL_WAIT, Stage.PROCESSING)) {
                String name = "g" + i + " " + stage.key();
                new StageTimes(times, true, Samples.NOON)
                        .timeIn(stage)
                        .ifPresent(time -> expected.add(name + " " + time.toSeconds()));
            }
        }
        FilledCatalog.fill(site, "", rows);

        assertRows(expected, """
                SELECT concat_ws(' ', granule_id, stage, round(hours * 3600)::BIGINT)
                FROM passages UNPIVOT (hours FOR stage IN (production, publication, poll_wait, processing))
                """);
    }

    private void assertRows(Collection<String> expected, String query) throws IOException {
        assertThat(site.column(query)).isNotEmpty().containsExactlyInAnyOrderElementsOf(expected);
    }

    private static RoutedGranule granule(String id, int revision, Timeline times) {
        RoutedGranule routed = Samples.granule(id, Samples.NOON, 1, "hot");
        Granule like = routed.granule();
        GranuleKey key = new GranuleKey(like.key().collection(), like.key().version(), id, revision);
        return new RoutedGranule(
                new Granule(
                        key, like.site(), times, like.footage(), null, like.blobs(), like.inputs(), like.spoolKey()),
                routed.routing());
    }

    /** Adds its blobs to {@code known}. As in the job, a route to another tier comes with a demotion. */
    private static List<LedgerEvent> anyReprocessing(Granule granule, List<Blob> known, Random random) {
        String id = Reprocessing.ID_PREFIX + "%012x".formatted(random.nextLong(1L << 48));
        List<Blob> made = Stream.of(Blob.THUMBNAIL, "blur/worst.png")
                .filter(name -> random.nextBoolean())
                .map(name -> Samples.blob(granule.key().granuleId(), id + "/" + name, BlobKind.DERIVED))
                .toList();
        known.addAll(made);
        Routing routing = anyRouting(anyTier(random), random);
        Reprocessing result = new Reprocessing(
                id,
                List.of(FilterResult.empty("blur", "print", FilterResult.Status.OK)),
                made,
                granule.footage().summary(),
                routing,
                null);
        LedgerEvent event =
                ResultEvent.of("reprocess", granule, result, Samples.NOON.plusSeconds(random.nextInt(3)), null);
        return routing.tier().equals("hot")
                ? List.of(event)
                : List.of(demotion(granule.key(), routing.tier(), Demotion.ROUTE, random), event);
    }

    /** A route that names the primary blob counts for nothing. */
    private static Routing anyRouting(String tier, Random random) {
        List<BlobRoute> own = Stream.of(Blob.THUMBNAIL, "blur/worst.png", "frames.tar")
                .filter(name -> random.nextInt(3) == 0)
                .map(name -> new BlobRoute(name, random.nextInt(1, 9), anyTier(random)))
                .toList();
        return new Routing(random.nextInt(1, 9), tier, "a route", own);
    }

    /** It has one of few times, so that demotions tie. */
    private static LedgerEvent demotion(GranuleKey granule, String tier, String rule, Random random) {
        return new Demotion(Instant.EPOCH, tier, "", rule)
                .event(granule, Samples.NOON.plusSeconds(49L * random.nextInt(3)), "why");
    }

    private static String anyTier(Random random) {
        return anyOf(List.of("hot", "cold"), random);
    }

    private static String anyOf(List<String> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static LedgerEvent lossOrRefill(GranuleKey granule, Random random) {
        boolean lost = random.nextBoolean();
        Copy copy =
                new Copy("frames.tar", Copy.SPOOL, lost ? Copy.SPOOL : "refill-" + random.nextInt(1, 4), "blobs/key");
        return Samples.event(
                lost ? EventType.SPOOL_FREED : EventType.REFILLED,
                granule,
                copy,
                Samples.NOON.plusSeconds(random.nextInt(3)));
    }

    private void expect(String id, GranuleHistory history, Instant now) {
        GranuleState state = history.revisions().get(0);
        GranuleFacts facts = requireNonNull(state.facts());
        HomeTier home = HomeTier.of(facts, state.placement());
        boolean leased = state.placement().leased(now);
        placement.add(WORDS.join(id, home.tier(), home.since().toEpochMilli(), leased, home.priority()));
        if (history.live().isPresent()) {
            List<StoredCopy> kept = state.copies().of(facts.blobs().get(0));
            boolean freed = state.copies().freed().contains("frames.tar");
            List<String> tiers = kept.stream().map(each -> each.copy().tier()).toList();
            String tier = List.of(leased ? "hot" : home.tier(), home.tier(), "hot", "cold").stream()
                    .filter(tiers::contains)
                    .findFirst()
                    .orElse(null);
            boolean reduced = state.stored() && freed && kept.stream().allMatch(each -> each.reduced() != null);
            String word = state.stored() ? "stored" : freed ? "lost" : "spooled";
            states.add(WORDS.join(
                    id,
                    word,
                    tier,
                    history.held(),
                    reduced,
                    home.pinned(),
                    facts.priority(),
                    facts.blobs().stream().mapToLong(Blob::sizeBytes).sum()));
        }
        GranuleTracker job = new GranuleTracker(Samples.workflow(site.root, null, null));
        history.holds().stream()
                .filter(hold -> !history.unholds().contains(hold))
                .forEach(hold -> holds.add(id + " " + hold));
        job.forecast(history, now, now)
                .map(forecast -> forecast.eligibility().membership())
                .filter(member -> !member.deleting())
                .ifPresent(member -> member.operationIds().forEach(execution -> undecided.add(id + " " + execution)));
        for (PlacementRequest request : state.placement().requests()) {
            if (request.isOpen()) {
                undecided.add(id + " " + request.operationId());
            }
            if (new PlacementRequests(List.of(request), null, List.of()).leased(now)) {
                liveLeases.add(request.operationId());
            }
        }
        for (Blob blob : facts.blobs()) {
            Optional<BlobRoute> own = facts.blobRoutes().stream()
                    .filter(route ->
                            blob.kind() == BlobKind.DERIVED && route.blob().equals(blob.plainName()))
                    .findFirst();
            blobs.add(WORDS.join(
                    id,
                    blob.name(),
                    facts.age().toEpochMilli(),
                    own.map(BlobRoute::priority).orElse(facts.priority()),
                    own.map(BlobRoute::tier).orElse(null),
                    state.copies().freed().contains(blob.name())));
            for (StoredCopy stored : state.copies().of(blob)) {
                copies.add(WORDS.join(
                        id,
                        blob.name(),
                        "file:///" + stored.copy().objectKey(),
                        stored.copy().orderId(),
                        stored.contentOf(blob).sizeBytes(),
                        stored.contentOf(blob).sha256(),
                        stored.reduced() == null ? null : stored.rendition()));
            }
        }
        job.orders(history, now).stream()
                .filter(order -> order.effect() == TransferEffect.STORE && order.basis() == null)
                .map(order -> id + " " + order.blob().name())
                .distinct()
                .forEach(backlog::add);
    }
}
