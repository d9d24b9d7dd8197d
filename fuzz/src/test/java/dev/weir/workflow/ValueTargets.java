package dev.weir.workflow;

import static com.google.common.base.Verify.verify;

import dev.weir.fuzz.Target;
import dev.weir.model.granule.Granule;
import dev.weir.model.routing.FilterColumns;
import dev.weir.model.routing.Router;
import dev.weir.model.units.Durations;
import dev.weir.model.units.Rates;
import dev.weir.model.units.Sizes;
import dev.weir.model.workflow.FilterGraph;
import dev.weir.model.workflow.Route;
import dev.weir.model.workflow.Schedule;
import dev.weir.testing.Samples;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The values that users write in a workflow or give to a command. */
public final class ValueTargets {
    private ValueTargets() {}

    /** Each input is tried as every kind of value, which reaches them far more often than whole workflows do. */
    public static Target setting() {
        ParseContext around =
                new ParseContext(Path.of("/etc/weir.yaml"), Path.of("/var/weir"), Map.of("HOME", "/home/weir"));
        List<ValueType<?>> kinds = List.of(
                ValueType.NAME,
                ValueType.PLACE,
                ValueType.ENDPOINT,
                ValueType.BROKERS,
                ValueType.FRACTION,
                ValueType.SIZE_LIMIT,
                ValueType.percent(0),
                ValueType.number(0, 100),
                ValueType.signedDuration("1d"),
                ValueType.regex("a regular expression", 1),
                UrlValues.PLACE_OR_PREFIX,
                UrlValues.HOST);
        return Target.ofText(
                        Target.MEGABYTE,
                        written -> {
                            String text = VariableExpander.replace(written, around.environment());
                            return kinds.stream()
                                            .filter(kind -> isValid(kind, text, around))
                                            .count()
                                    > 1;
                        },
                        "a.invalid:9092, SSL://[::1]:9093",
                        "https://data.invalid:443/a/b/",
                        "s3://bucket/a/b",
                        "file:///mnt/a%20b",
                        "${HOME}/$${a}/../b",
                        "~/a",
                        "80 %",
                        "0.35",
                        "- 1h30m",
                        "^(a|[b-c]+){2}$")
                .refusing(IllegalArgumentException.class);
    }

    private static boolean isValid(ValueType<?> kind, String text, ParseContext around) {
        try {
            return kind.parser().apply(text, around) != null;
        } catch (IllegalArgumentException reportedWithItsLine) {
            return false;
        }
    }

    public static Target moment() {
        return Target.ofText(
                        Target.MEGABYTE,
                        text -> DateValues.parse(text, Samples.NOON) != null,
                        "2024-07-15T14:30:00.250+02:00",
                        "Jul 15, 2024, 2:30 pm Europe/Berlin",
                        "15.07.2024",
                        "20240715T143000Z",
                        "-1d12h",
                        "now")
                .refusing(IllegalArgumentException.class);
    }

    public static Target schedule() {
        return Target.ofText(
                        Target.MEGABYTE,
                        text -> {
                            if (ScheduleValues.parse(text) instanceof Schedule.Cron cron) {
                                verify(
                                        cron.next(Samples.NOON).stream().allMatch(Samples.NOON::isBefore),
                                        "the next time is past");
                                verify(
                                        cron.latest(Samples.NOON).stream().noneMatch(Samples.NOON::isBefore),
                                        "the latest time is to come");
                            }
                            return true;
                        },
                        "cron(0/15 22-2 ? NOV-FEB FRI-MON 2020-2030)",
                        "cron(5 3 LW * ? *)",
                        "cron(0 0 15W 1,7 ? *)",
                        "cron(0 0 L-2 * ? *)",
                        "cron(0 8 ? * 3#2 *)",
                        "cron(0 8 ? * 6L *)",
                        "50-10/5 */2 1-15 * 0",
                        "rate(90 minutes)",
                        "one-time")
                .refusing(IllegalArgumentException.class);
    }

    /** A duration, a size or a rate, by the first line. */
    public static Target quantity() {
        return Target.ofPair(
                        Target.MEGABYTE,
                        (kind, text) -> {
                            long again =
                                    switch (kind) {
                                        case "size" -> Sizes.parse(Sizes.parse(text) + " B");
                                        case "rate" -> Rates.parse(Rates.parse(text) + " B/s");
                                        default ->
                                            Durations.parse(Durations.format(Durations.parse(text)))
                                                    .toMillis();
                                    };
                            verify(again >= 0);
                            return true;
                        },
                        "\n1h30m",
                        "\n2.5 weeks 500ms",
                        "size\n50 GB",
                        "size\n.5PiB",
                        "rate\n2 MB/s",
                        "rate\n10 Mbps",
                        "rate\n1.5 kbit / second")
                .refusing(IllegalArgumentException.class);
    }

    public static Target condition() {
        Granule granule = Samples.granule("a", Samples.NOON, 1, "hot").granule();
        return Target.ofText(
                        Target.MEGABYTE,
                        when -> new Router(
                                                List.of(new Route(when, 1, "hot"), new Route(null, 2, "cold")),
                                                FilterGraph.FOR_FOOTAGE)
                                        .route(granule, FilterColumns.NONE)
                                != null,
                        "human_percent >= 5 && counts.dog / frame_count > 0.5 || !clock_suspect",
                        "counts['red fox'] % 2 == 1 ? has(counts.cat) : size(camera) in [1, 2]",
                        "begin_time.getHours('Europe/Berlin') < 6 && end_time - duration('48h') > timestamp('2025-01-31T00:00:00Z')",
                        "camera.matches('^n.*') && counts.exists(label, label.startsWith('p') && int(counts[label]) > 0)")
                .refusing(IllegalArgumentException.class);
    }
}
