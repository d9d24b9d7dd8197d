package dev.weir.operators.alarm;

import static dev.weir.testing.Samples.NOON;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.model.catalog.ReadBack;
import dev.weir.model.freshness.Stage;
import dev.weir.model.granule.GranuleKey;
import dev.weir.model.ledger.DeletionPause;
import dev.weir.model.ledger.EventType;
import dev.weir.model.ledger.LedgerEvent;
import dev.weir.model.workflow.AlarmSpec;
import dev.weir.operators.Metric;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AlarmsTest {
    private static final Duration HOUR = Duration.ofHours(1);
    private static final Duration QUARTER = Duration.ofMinutes(15);

    private final WatchedJob job = new WatchedJob();

    @AfterEach
    void close() throws Exception {
        job.close();
    }

    @Test
    void aFortnightOfADaylightOnlyInstrumentRaisesNothing() throws Exception {
        job.start(null);
        double worst = 0;
        for (int hour = 0; hour < 14 * 24; hour++) {
            if (hour % 24 < 11) {
                job.scan("tempo", job.clock.instant().minus(Duration.ofHours(3)));
            }
            job.run(HOUR, QUARTER);
            worst = Math.max(worst, job.metric(Metric.AXIS_LAG_SECONDS, "gate/1"));
        }

        assertThat(worst / 3600).isEqualTo(17);
        assertThat(job.ledger).isEmpty();
    }

    @Test
    void aPauseOfDeletionsIsToldAndOutlastsARestart() throws Exception {
        DeletionPause pause = new DeletionPause(DeletionPause.Cause.CLOCK, "1");
        job.start(null);
        job.catalog.add(ReadBack.of(pause.begun(NOON, "the clock has jumped")));
        job.minutes(3);
        job.start(job.checkpoint());
        job.minutes(3);
        assertThat(job.told()).containsExactly("raised deletions_paused");

        job.catalog.add(ReadBack.of(pause.ended(job.clock.instant(), "resumed")));
        job.minutes(3);

        assertThat(job.told()).containsExactly("raised deletions_paused", "cleared deletions_paused");
    }

    @Test
    void aRunWithOnceShowsAPauseThoughItRaisesNoAlarm() throws Exception {
        DeletionPause pause = new DeletionPause(DeletionPause.Cause.RECOVERY, "1");
        job.once = true;
        job.start(null);
        job.catalog.add(ReadBack.of(pause.begun(NOON, "the catalog was rebuilt")));
        job.minutes(1);
        assertThat(job.pauseShown()).contains("the catalog was rebuilt", "weir rolloff resume");

        job.catalog.add(ReadBack.of(pause.ended(job.clock.instant(), "resumed")));
        job.minutes(1);
        assertThat(job.pauseShown()).isEmpty();
    }

    @Test
    void stalenessIsToldOnceWhenRaisedAndOnceWhenCleared() throws Exception {
        job.start(null);
        job.scan("north", NOON.minus(Duration.ofHours(23)));
        job.minutes(59);
        assertThat(job.told()).isEmpty();

        job.minutes(120);
        assertThat(job.metric(Metric.ALARMS, "stale")).isEqualTo(1);
        job.scan("north", job.clock.instant());
        job.minutes(10);

        assertThat(job.told()).containsExactly("raised stale", "cleared stale");
        assertThat(job.heard.get(0))
                .containsEntry("collection", "gate")
                .containsEntry("alarm_id", job.heard.get(1).get("alarm_id"))
                .containsEntry(
                        "text", "Alarm stale at local: the newest scan of gate/1 is 1d old, past the limit of 1d.");
        assertThat(job.metric(Metric.ALARMS, "stale")).isZero();
        assertThat(job.alarmRowsKept()).isZero();
    }

    @Test
    void aCollectionThatReportsNothingGoesStaleAcrossRestarts() throws Exception {
        job.start(null);
        job.run(Duration.ofHours(20), QUARTER);
        job.start(job.checkpoint());
        job.run(Duration.ofHours(5), QUARTER);
        job.start(null);
        job.minutes(5);

        assertThat(job.told()).containsExactly("raised stale");
        assertThat(job.heard.get(0).get("message").toString()).startsWith("gate/1 has had no granule in 1d");
    }

    @Test
    void aClockIn2099HidesNoStaleness() throws Exception {
        job.start(null);
        job.scan("north", NOON.minus(Duration.ofHours(30)));
        job.scan("wrong", Instant.parse("2099-01-01T00:00:00Z"));
        job.minutes(2);

        assertThat(job.told()).containsExactly("raised stale");
    }

    @Test
    void whatHasWaitedForAStartRaisesNothing() throws Exception {
        job.scan("north", NOON);
        job.clock.advance(Duration.ofDays(3));
        job.start(null);
        job.run(Duration.ofSeconds(30), Duration.ofSeconds(10));
        job.scan("north", job.clock.instant());
        job.minutes(5);

        assertThat(job.ledger).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"newest", "older", "none"})
    void aRestartTellsNothingAgain(String state) throws Exception {
        job.start(null);
        job.scan("north", NOON);
        job.minutes(1);
        WatchedJob.Checkpoint older = job.checkpoint();
        job.sourceAnswers = false;
        job.blockage = "tier hot does not answer";
        job.minutes(40);

        job.start(Map.of("newest", job.checkpoint(), "older", older).get(state));
        job.blockage = "";
        job.run(Duration.ofSeconds(30), Duration.ofSeconds(10));
        job.blockage = "tier hot does not answer";
        job.minutes(40);
        assertThat(job.told()).containsExactly("raised poller_dead", "raised link_stuck");

        job.sourceAnswers = true;
        job.blockage = "";
        job.minutes(2);
        job.start(Map.of("newest", job.checkpoint(), "older", older).get(state));
        job.minutes(2);
        assertThat(job.told())
                .containsExactly(
                        "raised poller_dead", "raised link_stuck", "cleared poller_dead", "cleared link_stuck");
        assertThat(job.heard)
                .extracting(body -> body.get("message"))
                .startsWith(
                        "the source of gate/1 has not answered since 2026-05-01T12:01:00Z: the folder is gone",
                        "the link uplink is stuck: tier hot does not answer");
        assertThat(job.alarmRowsKept()).isZero();
    }

    @Test
    void aShortFaultOfALinkRaisesNothing() throws Exception {
        job.start(null);
        for (int i = 0; i < 3; i++) {
            job.blockage = "tier hot: 503";
            job.minutes(20);
            job.blockage = "";
            job.minutes(1);
        }
        assertThat(job.ledger).isEmpty();
    }

    @Test
    void aSilentCameraIsNamedUntilItIsRetired() throws Exception {
        job.limits = new AlarmSpec.Limits(null, null, HOUR, List.of());
        job.start(null);
        job.scan("south", NOON);
        for (int i = 0; i < 8; i++) {
            job.scan("north", job.clock.instant());
            job.minutes(15);
        }
        assertThat(job.told()).containsExactly("raised camera_silent");
        assertThat(job.heard.get(0)).containsEntry("subject", "south");

        job.limits = new AlarmSpec.Limits(null, null, HOUR, List.of("south"));
        job.start(job.checkpoint());
        job.minutes(2);
        assertThat(job.heard)
                .hasSize(2)
                .last()
                .extracting(body -> body.get("message"))
                .isEqualTo("the workflow no longer watches for it");
    }

    @Test
    void noCameraIsBlamedWhileWeirIsNotReading() throws Exception {
        job.limits = new AlarmSpec.Limits(null, null, HOUR, List.of());
        job.start(null);
        job.scan("north", NOON);
        job.paused = true;
        job.minutes(90);
        job.paused = false;
        job.sourceAnswers = false;
        job.clock.advance(QUARTER);
        job.minutes(30);

        assertThat(job.told()).containsExactly("raised spool_filling", "cleared spool_filling");
    }

    @Test
    void fetchesThatWaitForRoomRaiseTheSpoolsAlarmBelowItsLimit() throws Exception {
        job.start(null);
        job.spooledBytes = 500;
        job.fetchesPaused = true;
        job.minutes(2);

        assertThat(job.told()).containsExactly("raised spool_filling");
    }

    @Test
    void aSpoolThatHoversAtItsLimitIsOneAlarm() throws Exception {
        job.start(null);
        for (long bytes : new long[] {790, 800, 750, 820, 710, 900}) {
            job.spooledBytes = bytes;
            job.minutes(5);
        }
        assertThat(job.told()).containsExactly("raised spool_filling");
        assertThat(job.metric(Metric.SPOOL_USED_PERCENT)).isEqualTo(90);

        job.spooledBytes = 600;
        job.minutes(2);
        assertThat(job.told()).containsExactly("raised spool_filling", "cleared spool_filling");
    }

    @Test
    void aWebhookThatWasDownHearsAllInOrderButNothingOld() throws Exception {
        job.limits = new AlarmSpec.Limits(null, QUARTER, null, List.of());
        job.webhookDown = true;
        job.start(null);
        for (Duration later : List.of(Duration.ofDays(2), HOUR)) {
            job.spooledBytes = 900;
            job.minutes(2);
            job.spooledBytes = 0;
            job.run(later, QUARTER);
        }
        assertThat(job.trouble()).isEqualTo("the webhook for alarms fails: HTTP 503");

        job.webhookDown = false;
        job.minutes(6);
        assertThat(job.told()).containsExactly("raised spool_filling", "cleared spool_filling");
        assertThat(job.trouble()).isEmpty();
        assertThat(job.alarmRowsKept()).isZero();
    }

    @Test
    void theWebhookHearsOnlyWhatTheLedgerHolds() throws Exception {
        job.start(null);
        job.spooledBytes = 900;
        job.round();
        assertThat(job.ledger).extracting(LedgerEvent::type).containsExactly(EventType.ALARM_RAISED);
        assertThat(job.heard).isEmpty();

        job.round();
        assertThat(job.heard).hasSize(1);
    }

    @Test
    void aRunWithOnceRaisesNothing() throws Exception {
        job.once = true;
        job.start(null);
        job.scan("north", NOON.minus(Duration.ofDays(9)));
        job.minutes(5);

        assertThat(job.ledger).isEmpty();
    }

    @Test
    void showsTheStagesOfTheNewestScanAndTimesATransfer() throws Exception {
        job.start(null);
        job.round();
        assertThat(job.metric(Metric.STAGE_LAG_SECONDS, "gate/1", "commit")).isNaN();
        job.clock.advance(Duration.ofSeconds(100));
        GranuleKey newest = job.scan("north", NOON);
        job.scan("south", NOON.minusSeconds(500));
        job.minutes(2);
        job.stored(newest, "thumbnail.jpg");
        job.start(job.checkpoint());
        job.minutes(1);
        job.stored(newest, "frames.tar");
        job.minutes(1);

        assertThat(Stream.of(Stage.values()).map(stage -> job.metric(Metric.STAGE_LAG_SECONDS, "gate/1", stage.key())))
                .containsExactly(9.0, 0.0, 84.0, 3.0, 4.0, 180.0);
        assertThat(job.metric(Metric.AXIS_LAG_SECONDS, "gate/1")).isEqualTo(340);
        assertThat(job.metric(Metric.CAMERA_SILENCE_SECONDS, "gate/1", "south")).isEqualTo(247);
    }
}
