package dev.weir.model.time;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DateCorrectionTest {
    /** {@code steps} has the day before and the day after each step. */
    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "off for a month,          2027-01-01 2027-02-01, 2026-12-31, 2027-02-02, 2026-12-31",
        "made in 1970,             1970-01-05 2027-02-01, 1970-01-03, 2027-02-02, 2027-01-30",
        "not yet set,              2027-01-01 1970-01-02, 2026-06-01, 1970-01-09, 1970-01-02",
        "behind by years,          2027-01-01 2025-03-01 2025-03-03 2027-01-09, 2025-03-02, 2027-02-02, 2027-01-08",
        "from before that,         2027-01-01 2025-03-01 2025-03-03 2027-01-09, 2026-03-02, 2027-02-02, 2026-03-02",
        "left ahead,               2028-01-01 2027-01-01, 2027-12-31, 2027-02-02, 2027-01-01",
        "the true day has come,    2028-01-01 2027-01-01, 2027-12-31, 2028-01-02, 2027-12-31",
        "left ahead and then off,  2028-01-01 2027-01-01 2027-03-01 2027-04-01, 2027-02-01, 2027-05-02, 2027-02-01",
        "ahead and back and ahead, 2027-01-01 2028-01-01 2028-01-02 2027-01-02 2027-03-01 2028-03-01, 2027-02-01, 2028-03-02, 2027-02-01",
        "another machine's date,   2027-01-09 2027-01-01, 2027-06-03, 2027-06-01, 2027-06-03"
    })
    void aDateCountsFromNoEarlierThanItsTrueTime(String story, String steps, String date, String now, String counts) {
        String[] days = steps.split(" ", -1);
        List<ClockStep> all = IntStream.range(0, days.length / 2)
                .mapToObj(n -> new ClockStep(n, day(days[2 * n]), day(days[2 * n + 1])))
                .toList();

        assertThat(new DateCorrection(all).of(day(date), day(now))).as(story).isEqualTo(day(counts));
    }

    /** Steps are between a few settings of the clock, so that they often seem to undo or mend each other. */
    @Property(seed = "1", tries = 2000)
    void noStepsMakeADateThatHasComeAnyOlder(
            @ForAll @Size(max = 12) List<@IntRange(max = 3) Integer> settings,
            @ForAll @IntRange(max = 30) int minute,
            @ForAll @IntRange(max = 30) int age) {
        List<Instant> bases = List.of(Instant.EPOCH, day("2027-01-01"), day("2027-01-09"), day("2028-02-05"));
        List<ClockStep> steps = IntStream.range(0, settings.size() / 2)
                .mapToObj(n -> new ClockStep(
                        n,
                        bases.get(settings.get(2 * n)).plusSeconds(120L * n),
                        bases.get(settings.get(2 * n + 1)).plusSeconds(120L * n)))
                .toList();
        Instant date = bases.get(1).plusSeconds(60L * minute);

        assertThat(new DateCorrection(steps).of(date, date.plusSeconds(60L * age)))
                .isAfterOrEqualTo(date);
    }

    private static Instant day(String day) {
        return Instant.parse(day + "T00:00:00Z");
    }
}
