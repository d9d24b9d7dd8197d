package dev.weir.filters.value;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import dev.weir.filter.ColumnType;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/** Converts a filter's values to and from the JSON that the protocol and the catalog have, by their declared types. */
public final class FilterValues {
    public static final ObjectMapper JSON = new ObjectMapper();

    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    private FilterValues() {}

    /**
     * Checks values against their types. JSON has no NaN and no infinity, so those become null.
     *
     * @param what is "column" or "row column", for messages
     * @throws IllegalArgumentException with a message for the filter's author
     */
    public static ObjectNode write(
            Map<String, ? extends @Nullable Object> values, Map<String, ColumnType> types, String what) {
        ObjectNode json = NODES.objectNode();
        values.forEach((name, value) -> {
            ColumnType type = types.get(name);
            if (type == null) {
                throw new IllegalArgumentException(
                        "the filter declares no " + what + " " + shown(name) + ", only " + types.keySet());
            }
            json.set(
                    name,
                    write(value, type)
                            .orElseThrow(() -> new IllegalArgumentException("the " + what + " " + name
                                    + " has the type " + type + ", and cannot hold " + shown(value))));
        });
        return json;
    }

    /** A value that is missing, or that has another type by now, is null. */
    public static Map<String, @Nullable Object> read(JsonNode json, Map<String, ColumnType> types) {
        Map<String, @Nullable Object> values = new LinkedHashMap<>();
        types.forEach((name, type) -> values.put(name, read(json.path(name), type)));
        return values;
    }

    public static List<Map<String, @Nullable Object>> readRows(JsonNode json, Map<String, ColumnType> types) {
        return json.valueStream().map(row -> read(row, types)).toList();
    }

    /** For JSON that Weir has written itself. */
    public static JsonNode parse(String json) {
        return Uncheck.get(() -> JSON.readTree(json));
    }

    /** The values of a JSON object as maps, lists, numbers and texts, to be checked by {@link #write}. */
    public static Map<String, @Nullable Object> plain(JsonNode object) {
        checkArgument(object.isObject(), "values must be a JSON object");
        return JSON.convertValue(object, new TypeReference<LinkedHashMap<String, @Nullable Object>>() {});
    }

    private static Optional<JsonNode> write(@Nullable Object value, ColumnType type) {
        if (value == null) {
            return Optional.of(NODES.nullNode());
        }
        return Optional.ofNullable(
                switch (type) {
                    case INT ->
                        value instanceof Number number && isWhole(number) ? NODES.numberNode(number.longValue()) : null;
                    case FLOAT ->
                        value instanceof Number number
                                ? (Double.isFinite(number.doubleValue())
                                        ? NODES.numberNode(number.doubleValue())
                                        : NODES.nullNode())
                                : null;
                    case TEXT -> value instanceof CharSequence text ? NODES.textNode(text.toString()) : null;
                    case BOOL -> value instanceof Boolean flag ? NODES.booleanNode(flag) : null;
                    case TIME ->
                        timeOf(value.toString())
                                .map(time -> NODES.textNode(time.toString()))
                                .orElse(null);
                    default -> writeList(value, type.item());
                });
    }

    private static @Nullable JsonNode writeList(Object value, ColumnType item) {
        List<?> items = value instanceof List<?> list
                ? list
                : value.getClass().isArray()
                        ? IntStream.range(0, java.lang.reflect.Array.getLength(value))
                                .mapToObj(i -> java.lang.reflect.Array.get(value, i))
                                .toList()
                        : null;
        List<JsonNode> written = items == null
                ? List.of()
                : items.stream().flatMap(each -> write(each, item).stream()).toList();
        return items != null && written.size() == items.size()
                ? NODES.arrayNode().addAll(written)
                : null;
    }

    private static @Nullable Object read(JsonNode json, ColumnType type) {
        return switch (type) {
            case INT -> json.isIntegralNumber() ? json.longValue() : null;
            case FLOAT -> json.isNumber() ? json.doubleValue() : null;
            case TEXT -> json.textValue();
            case BOOL -> json.isBoolean() ? json.booleanValue() : null;
            case TIME -> timeOf(json.asText()).orElse(null);
            default ->
                json.isArray()
                        ? json.valueStream()
                                .<@Nullable Object>map(each -> read(each, type.item()))
                                .toList()
                        : null;
        };
    }

    private static boolean isWhole(Number number) {
        return number.doubleValue() == (double) number.longValue();
    }

    private static Optional<Instant> timeOf(String text) {
        try {
            return Optional.of(
                    DateTimeFormatter.ISO_DATE_TIME.parse(text, Instant::from).truncatedTo(ChronoUnit.MICROS));
        } catch (DateTimeParseException noTime) {
            return Optional.empty();
        }
    }

    private static String shown(@Nullable Object value) {
        return Ascii.truncate(value instanceof CharSequence ? "\"" + value + "\"" : String.valueOf(value), 80, "...");
    }
}
