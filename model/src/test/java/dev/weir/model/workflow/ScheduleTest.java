package dev.weir.model.workflow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ScheduleTest {
    private static final Map<String, Predicate<ZonedDateTime>> MEANINGS = Map.ofEntries(
            meaning("* * * * ? *", time -> true),
            meaning("5/20 22-2 * * ? *", time -> time.getMinute() % 20 == 5 && (time.getHour() + 2) % 24 <= 4),
            meaning("0 0 ? * 1 *", daily(day -> day.getDayOfWeek() == DayOfWeek.SUNDAY)),
            meaning("0 0 ? * L *", daily(day -> day.getDayOfWeek() == DayOfWeek.SATURDAY)),
            meaning("0 0 ? * 2-6 *", daily(day -> day.getDayOfWeek().getValue() <= 5)),
            meaning("0 0 ? * SAT-SUN *", daily(day -> day.getDayOfWeek().getValue() >= 6)),
            meaning("0 0 ? * */2 *", daily(day -> day.getDayOfWeek().getValue() % 7 % 2 == 0)),
            meaning(
                    "0 0 ? * 3#2 *",
                    daily(day -> day.getDayOfWeek() == DayOfWeek.TUESDAY && (day.getDayOfMonth() + 6) / 7 == 2)),
            meaning(
                    "0 0 ? * 6L *",
                    daily(day -> day.getDayOfWeek() == DayOfWeek.FRIDAY
                            && day.plusWeeks(1).getMonth() != day.getMonth())),
            meaning("0 0 L * ? *", daily(day -> day.plusDays(1).getDayOfMonth() == 1)),
            meaning("0 0 31 * ? *", daily(day -> day.getDayOfMonth() == 31)),
            meaning("0 0 1/10 JAN-NOV ? *", daily(day -> day.getDayOfMonth() % 10 == 1 && day.getMonthValue() < 12)),
            meaning(
                    "0 0 1 NOV-MAR/2 *",
                    daily(day -> day.getDayOfMonth() == 1 && Set.of(11, 1, 3).contains(day.getMonthValue()))),
            meaning("*/15 * * * *", time -> time.getMinute() % 15 == 0),
            meaning("0 0 * * 1", daily(day -> day.getDayOfWeek() == DayOfWeek.MONDAY)),
            meaning("0 0 * * 0", daily(day -> day.getDayOfWeek() == DayOfWeek.SUNDAY)),
            meaning("0 0 * * 5-7", daily(day -> day.getDayOfWeek().getValue() >= 5)),
            meaning("0 0 * * SUN-TUE", daily(day -> day.getDayOfWeek().getValue() % 7 <= 2)),
            meaning("0 0 13 * FRI", daily(day -> day.getDayOfMonth() == 13 || day.getDayOfWeek() == DayOfWeek.FRIDAY)));

    static Stream<String> expressions() {
        return MEANINGS.keySet().stream().sorted();
    }

    @ParameterizedTest
    @MethodSource("expressions")
    void agreesWithASearchMinuteByMinute(String expression) {
        Schedule.Cron cron = new Schedule.Cron(expression);
        Random random = new Random(4);
        for (int round = 0; round < 20; round++) {
            Instant now = Instant.parse("2027-01-01T00:00:00Z")
                    .plusMillis(random.nextLong(Duration.ofDays(800).toMillis()));
            ZonedDateTime minute = now.atZone(ZoneOffset.UTC).withSecond(0).withNano(0);
            Instant latest = search(expression, minute, -1);
            Instant next = search(expression, minute.plusMinutes(1), 1);

            assertThat(List.of(latest, now, next.minusNanos(1))).allSatisfy(time -> {
                assertThat(cron.latest(time)).as("latest at %s", time).contains(latest);
                assertThat(cron.next(time)).as("next at %s", time).contains(next);
            });
        }
    }

    @Test
    void aYearBoundsItsTimes() {
        Schedule.Cron cron = new Schedule.Cron("30 4 29 2 ? 2028");
        Instant only = Instant.parse("2028-02-29T04:30:00Z");

        assertThat(cron.latest(only.minusSeconds(1))).isEmpty();
        assertThat(cron.next(Instant.parse("2026-12-31T00:00:00Z"))).contains(only);
        assertThat(cron.latest(Instant.parse("2031-01-01T00:00:00Z"))).contains(only);
        assertThat(cron.next(only)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "0 3 * *, it needs minute",
        "0 0 3 * * ? *, it needs minute",
        "0 3 * * * *, must be ?",
        "0 3 30W * ? *, a day that every month has",
        "0 3 ? * 0 *, not in range",
        "60 3 * * *, not in range",
        "0 0 30 2 ? *, no day fits",
        "0 0 30 2 *, no day fits"
    })
    void namesWhatIsWrong(String expression, String cause) {
        assertThatThrownBy(() -> new Schedule.Cron(expression))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(cause);
    }

    private static Instant search(String expression, ZonedDateTime start, int step) {
        return Stream.iterate(start, time -> time.plusMinutes(step))
                .filter(MEANINGS.get(expression))
                .findFirst()
                .orElseThrow()
                .toInstant();
    }

    private static Map.Entry<String, Predicate<ZonedDateTime>> meaning(
            String expression, Predicate<ZonedDateTime> fits) {
        return Map.entry(expression, fits);
    }

    private static Predicate<ZonedDateTime> daily(Predicate<ZonedDateTime> day) {
        return time -> time.getHour() == 0 && time.getMinute() == 0 && day.test(time);
    }
}
