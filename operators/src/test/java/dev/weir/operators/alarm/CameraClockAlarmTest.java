package dev.weir.operators.alarm;

import static dev.weir.testing.Samples.NOON;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.model.workflow.AlarmSpec;
import dev.weir.model.workflow.Invalidation;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CameraClockAlarmTest {
    private static final Instant FACTORY = Instant.parse("2020-01-01T00:00:00Z");
    private static final List<Invalidation> A_MONTH = List.of(new Invalidation.ScienceDate(Duration.ofDays(30)));

    private final WatchedJob job = new WatchedJob();

    @BeforeEach
    void watchNothingElse() {
        job.limits = new AlarmSpec.Limits(null, null, null, List.of());
    }

    @AfterEach
    void close() throws Exception {
        job.close();
    }

    @Test
    void aStepBackIsRaisedOnceAcrossRestartsAndClearsAfterADay() throws Exception {
        job.rules = A_MONTH;
        job.start(null);
        job.scan("north", NOON);
        job.minutes(1);
        job.start(job.checkpoint());
        job.scan("north", FACTORY);
        job.minutes(1);
        job.start(job.checkpoint());
        job.minutes(1);
        job.start(null);
        job.minutes(1);
        assertThat(job.told()).containsExactly("raised camera_clock_back");
        assertThat(job.heard.get(0)).containsEntry("subject", "north");

        job.run(Duration.ofDays(1), Duration.ofHours(1));
        assertThat(job.told()).containsExactly("raised camera_clock_back", "cleared camera_clock_back");
    }

    @Test
    void aRuleThatComesLaterFindsTheStepButNoStepForwardAndNoOldCard() throws Exception {
        job.start(null);
        job.scan("north", NOON);
        job.scan("mended", FACTORY);
        job.scan("card", FACTORY.plus(Duration.ofDays(9)));
        job.minutes(1);
        job.scan("north", FACTORY);
        job.scan("mended", job.clock.instant());
        job.scan("card", FACTORY);
        job.minutes(1);
        assertThat(job.told()).isEmpty();

        job.rules = A_MONTH;
        job.start(null);
        job.minutes(1);
        assertThat(job.heard).extracting(body -> body.get("subject")).containsExactly("north");
    }
}
