package dev.weir.workflow;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Ascii;
import com.google.common.primitives.Doubles;
import com.google.common.primitives.Longs;
import dev.weir.model.units.Durations;
import dev.weir.model.units.Rates;
import dev.weir.model.units.Sizes;
import java.math.BigDecimal;
import java.net.URI;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/**
 * The type of a key's value, such as a duration: how it is parsed, and how the manual describes it.
 *
 * @param expected completes "must be", for errors that may not show the value, and for the manual
 * @param schema its JSON Schema keywords
 * @param parser throws IllegalArgumentException with a message for the user
 * @param secret whether errors may not even show how the file spells it; the parser's never quote it
 */
public record ValueType<T>(
        String expected, Map<String, Object> schema, BiFunction<String, ParseContext, T> parser, boolean secret) {
    static final String UNLIMITED = "unlimited";

    private static final int MAX_LENGTH = 10_000;

    static final Map<String, Object> STRING = Map.of("type", "string");
    private static final Map<String, Object> SPELLED = Map.of("type", List.of("string", "number", "boolean"));
    private static final Map<String, Object> WITH_UNIT = Map.of("type", "string", "pattern", "[A-Za-z]");
    private static final String VARIABLE = "\\$\\{";

    static final ValueType<String> TEXT = of("text", SPELLED, text -> text);
    static final ValueType<String> NAME = of("a name", SPELLED, ValueType::name);
    static final ValueType<String> LABEL =
            checked("text", SPELLED, text -> checkArgument(!text.contains("\0"), "may not hold the character U+0000"));
    static final ValueType<Path> FOLDER =
            new ValueType<>("a path or file: URI", STRING, (text, context) -> context.resolve(text));
    static final ValueType<Path> FILE =
            new ValueType<>("a file's path", STRING, (text, context) -> context.resolve(text));
    static final ValueType<URI> PLACE =
            new ValueType<>("a path, or a file: or s3: URI", STRING, (text, context) -> context.place(text));
    static final ValueType<URI> ENDPOINT = matching(
            "an http or https URL with no user and no query", "https?://[\\w.:\\[\\]-]+(/[\\w./-]*)?", URI::create);
    static final ValueType<String> STORAGE_CLASS = matching("a storage class", "[A-Za-z_]+", Ascii::toUpperCase);
    static final ValueType<String> BROKERS = matching(
            "HOST:PORT, or several with commas",
            "(\\w+://)?[\\w.:\\[\\]-]+:\\d+(\\s*,\\s*(\\w+://)?[\\w.:\\[\\]-]+:\\d+)*+",
            text -> text);
    static final ValueType<String> TOPIC = matching("a Kafka topic's name", "[\\w.-]{1,249}", text -> text);
    static final ValueType<Boolean> FLAG =
            matching("true or false", "(?i)true|false|yes|no|on|off", word -> word.matches("(?i)true|yes|on"));
    static final ValueType<Duration> DURATION = of("a duration", WITH_UNIT, Durations::parse);
    static final ValueType<Long> SIZE = of("a size", WITH_UNIT, text -> positive(text, Sizes::parse));
    static final ValueType<Optional<Long>> SIZE_LIMIT = limit("a size", Sizes::parse);
    static final ValueType<Optional<Long>> RATE_LIMIT = limit("a rate", Rates::parse);
    static final ValueType<ZoneId> TIMEZONE = of("a time zone", STRING, ValueType::timezone);
    static final ValueType<Double> FRACTION = of("a number from 0 to 1", range("number", 0, 1), ValueType::fraction);

    /** It is compiled once the filters whose columns it may read are known. */
    static final ValueType<String> CONDITION = of("a condition", SPELLED, text -> text);

    ValueType(String expected, Map<String, Object> schema, BiFunction<String, ParseContext, T> parser) {
        this(expected, schema, parser, false);
    }

    ValueType<T> asSecret() {
        return new ValueType<>(expected, schema, parser, true);
    }

    static <T> ValueType<T> of(String expected, Map<String, Object> schema, Function<String, T> parser) {
        return new ValueType<>(expected, schema, (text, unused) -> parser.apply(text));
    }

    /** Text that is kept as it is written, once {@code check} has accepted it. */
    static ValueType<String> checked(String expected, Map<String, Object> schema, Consumer<String> check) {
        return of(expected, schema, text -> {
            check.accept(text);
            return text;
        });
    }

    /** Its errors do not quote the value, since a URL may hold a password. */
    static <T> ValueType<T> matching(String expected, String regex, Function<String, T> parser) {
        Pattern pattern = Pattern.compile(regex);
        return of(expected, SPELLED, text -> {
            checkArgument(pattern.matcher(text.strip()).matches(), "must be %s", expected);
            return parser.apply(text.strip());
        });
    }

    /** One of these words in any letter case. {@code meaning} gets it as it is spelled here. */
    static <T> ValueType<T> oneOf(List<String> words, Function<String, T> meaning) {
        String expected = String.join(", ", words.subList(0, words.size() - 1)) + " or " + words.get(words.size() - 1);
        return of(
                expected,
                Map.of("type", "string", "examples", words),
                text -> meaning.apply(words.stream()
                        .filter(word -> Ascii.equalsIgnoreCase(word, text.strip()))
                        .findFirst()
                        .orElseThrow(() -> invalid(text, "is not " + expected))));
    }

    /** One of an enum's names, which the manual spells in lower case. */
    static <E extends Enum<E>> ValueType<E> oneOf(Class<E> type) {
        List<String> words = Stream.of(type.getEnumConstants())
                .map(value -> Ascii.toLowerCase(value.name()))
                .toList();
        return oneOf(words, word -> Enum.valueOf(type, Ascii.toUpperCase(word)));
    }

    /** A duration of at most {@code max}, with an optional sign for the whole of it. */
    static ValueType<Duration> signedDuration(String max) {
        ValueType<Duration> length = duration("0s", max);
        return new ValueType<>(
                "a duration such as -3m or +1h30m", Map.of("type", List.of("string", "integer")), (text, context) -> {
                    // Word processors turn a minus into a dash.
                    String signed = text.strip().replaceFirst("^[\u2212\u2013]", "-");
                    String unsigned = signed.replaceFirst("^[-+]\\s*", "");
                    Duration value = unsigned.equals("0")
                            ? Duration.ZERO
                            : length.parser().apply(unsigned, context);
                    return signed.startsWith("-") ? value.negated() : value;
                });
    }

    static ValueType<String> regex(String expected, int minGroups) {
        return of(expected, STRING, text -> {
            requireShort(text);
            try {
                if (Pattern.compile(text).matcher("").groupCount() < minGroups) {
                    throw invalid(text, "has no group; put the part to keep in parentheses");
                }
                return text;
            } catch (PatternSyntaxException e) {
                throw invalid(text, "is not a regular expression: " + e.getDescription());
            }
        });
    }

    static ValueType<Duration> duration(String min, String max) {
        String expected = "a duration from " + min + " to " + max;
        return of(expected, WITH_UNIT, text -> {
            Duration value = Durations.parse(text);
            if (value.compareTo(Durations.parse(min)) < 0 || value.compareTo(Durations.parse(max)) > 0) {
                throw invalid(text, "is not " + expected);
            }
            return value;
        });
    }

    /** Empty for never, as people spell that. */
    static ValueType<Optional<Duration>> durationOrNever(String min, String max) {
        ValueType<Duration> duration = duration(min, max);
        return new ValueType<>("a duration or never", WITH_UNIT, (text, context) -> {
            if (text.strip().matches("(?i)never|none|off|false")) {
                return Optional.empty();
            }
            try {
                return Optional.of(duration.parser().apply(text, context));
            } catch (IllegalArgumentException wrong) {
                throw new IllegalArgumentException(wrong.getMessage() + ", or never", wrong);
            }
        });
    }

    static ValueType<Double> number(double min, double max) {
        String expected = "a number from " + min + " to " + max;
        return of(expected, Map.of("type", List.of("number", "string"), "minimum", min, "maximum", max), text -> {
            Double number = Doubles.tryParse(text.strip().replace(',', '.'));
            if (number == null || !(number >= min && number <= max)) {
                throw invalid(text, "is not " + expected);
            }
            return number;
        });
    }

    static ValueType<Long> percent(long min) {
        ValueType<Long> number = wholeNumber(min, 100);
        return new ValueType<>(
                number.expected(),
                Map.of("type", List.of("integer", "string"), "minimum", min, "maximum", 100),
                (text, context) -> number.parser().apply(text.replaceFirst("%\\s*$", ""), context));
    }

    static ValueType<Long> wholeNumber(long min, long max) {
        String expected = "a whole number from " + min + " to " + max;
        return of(expected, range("integer", min, max), text -> {
            // Not .000, which may be a group of thousands.
            Long value = Longs.tryParse(text.strip().replace("_", "").replaceFirst("\\.00?$", ""));
            if (value == null || value < min || value > max) {
                throw invalid(text, "is not " + expected);
            }
            return value;
        });
    }

    private static ValueType<Optional<Long>> limit(String expected, ToLongFunction<String> parser) {
        return of(
                expected + " or " + UNLIMITED,
                WITH_UNIT,
                text -> Ascii.equalsIgnoreCase(text.strip(), UNLIMITED)
                        ? Optional.empty()
                        : Optional.of(positive(text, parser)));
    }

    private static Map<String, Object> range(String type, long min, long max) {
        return Map.of(
                "type", List.of(type, "string"), "minimum", min, "maximum", max, "pattern", "^[0-9._]+$|" + VARIABLE);
    }

    private static long positive(String text, ToLongFunction<String> parser) {
        long value = parser.applyAsLong(text);
        if (value == 0) {
            throw invalid(text, "is less than one byte");
        }
        return value;
    }

    /** Names become parts of paths, so none may lead out of its folder. Any name that a folder can have will do. */
    private static String name(String text) {
        if (text.contains("/") || text.contains("\0") || text.equals(".") || text.equals("..")) {
            throw invalid(text, "is not a name: it must be usable as a folder's name, so without /");
        }
        return text;
    }

    /** For parsers whose time grows with the square of the length. */
    private static void requireShort(String text) {
        checkArgument(text.length() <= MAX_LENGTH, "is longer than %s characters", MAX_LENGTH);
    }

    private static double fraction(String text) {
        requireShort(text);
        try {
            double value = new BigDecimal(text.strip()).doubleValue();
            if (value < 0 || value > 1) {
                throw invalid(text, "is not a number from 0 to 1, such as 0.35");
            }
            return value;
        } catch (NumberFormatException e) {
            throw invalid(text, "is not a number from 0 to 1, such as 0.35");
        }
    }

    private static ZoneId timezone(String text) {
        try {
            return ZoneId.of(ZoneId.getAvailableZoneIds().stream()
                    .filter(text.strip()::equalsIgnoreCase)
                    .findFirst()
                    .orElse(text.strip()));
        } catch (DateTimeException e) {
            List<String> near =
                    NearestName.to(text, ZoneId.getAvailableZoneIds()).subList(0, 3);
            throw invalid(text, "is not a time zone in the form Area/City; the nearest are " + String.join(", ", near));
        }
    }

    static IllegalArgumentException invalid(String text, String cause) {
        return new IllegalArgumentException('"' + Ascii.truncate(text, 200, "...") + "\" " + cause);
    }
}
