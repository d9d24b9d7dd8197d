package dev.weir.filters.worker;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.weir.filter.ColumnType;
import dev.weir.filter.Declaration;
import dev.weir.filter.FilterInput;
import dev.weir.filter.FrameObject;
import dev.weir.filter.GranuleFile;
import dev.weir.filter.PixelRequest;
import dev.weir.filter.Trait;
import dev.weir.filters.value.FilterValues;
import java.nio.file.Path;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Converts the parts of the protocol's messages, in both directions, so that each is spelled in one place. */
final class Messages {
    static final int PROTOCOL = 1;

    private static final ImmutableSet<String> OF_DECLARATION =
            ImmutableSet.of("type", "columns", "rows", "traits", "files", "version");

    private Messages() {}

    static ObjectNode write(Declaration declared) {
        ObjectNode json = MessageChannel.message("declaration").put("version", declared.version());
        declared.columns()
                .forEach((name, type) -> json.withObjectProperty("columns").put(name, type.toString()));
        declared.rows().forEach((name, type) -> json.withObjectProperty("rows").put(name, type.toString()));
        declared.traits().forEach(trait -> json.withArrayProperty("traits").add(nameOf(trait)));
        declared.files().forEach(json.withArrayProperty("files")::add);
        return json;
    }

    /** Throws IllegalArgumentException with a message for the filter's author. */
    static Declaration readDeclaration(JsonNode json) {
        json.fieldNames()
                .forEachRemaining(key -> checkArgument(
                        OF_DECLARATION.contains(key),
                        "its declaration has the key \"%s\", which is none of %s",
                        Ascii.truncate(key, 80, "..."),
                        OF_DECLARATION));
        Set<Trait> traits = json.path("traits")
                .valueStream()
                .map(name -> oneOf(Trait.values(), Messages::nameOf, name.asText(), "trait"))
                .collect(Collectors.toSet());
        List<String> files =
                json.path("files").valueStream().map(JsonNode::asText).toList();
        return new Declaration(
                types(json.path("columns")),
                types(json.path("rows")),
                traits,
                files,
                json.path("version").asText(""));
    }

    static ObjectNode write(FilterInput granule) {
        FilterInput.Header header = granule.header();
        ObjectNode json = MessageChannel.message("granule")
                .put("collection", header.collection())
                .put("version", header.version())
                .put("id", header.id())
                .put("camera", header.camera())
                .put("begin_time", Objects.toString(header.beginTime(), null))
                .put("end_time", Objects.toString(header.endTime(), null));
        json.put(
                "detected",
                granule.results().values().stream()
                        .anyMatch(result -> result.types().has(Trait.DETECTIONS)));
        ObjectNode results = json.putObject("results");
        granule.results().forEach((id, result) -> {
            ObjectNode one = results.putObject(id);
            one.set(
                    "columns",
                    FilterValues.write(result.columns(), result.types().columns(), "column"));
            one.putArray("rows")
                    .addAll(Lists.transform(
                            result.rows(),
                            row -> FilterValues.write(row, result.types().rows(), "row column")));
            ObjectNode types = write(result.types()).retain("columns", "rows");
            Stream.of("columns", "rows").forEach(types::withObjectProperty);
            one.set("types", types);
        });
        return json;
    }

    static FilterInput.Header readHeader(JsonNode json) {
        Function<String, @Nullable Instant> time =
                key -> json.hasNonNull(key) ? Instant.parse(json.get(key).asText()) : null;
        return new FilterInput.Header(
                json.path("collection").asText(),
                json.path("version").asText(),
                json.path("id").asText(),
                json.path("camera").textValue(),
                time.apply("begin_time"),
                time.apply("end_time"));
    }

    static Map<String, FilterInput.Result> readResults(JsonNode granule) {
        Map<String, FilterInput.Result> results = new LinkedHashMap<>();
        granule.path("results").forEachEntry((id, json) -> {
            Declaration types = readDeclaration(json.path("types"));
            results.put(
                    id,
                    new FilterInput.Result(
                            types,
                            FilterValues.read(json.path("columns"), types.columns()),
                            FilterValues.readRows(json.path("rows"), types.rows())));
        });
        return results;
    }

    @CanIgnoreReturnValue
    static ObjectNode write(FrameObject object, ObjectNode json) {
        return json.put("label", object.label())
                .put("confidence", object.confidence())
                .put("x", object.x())
                .put("y", object.y())
                .put("width", object.width())
                .put("height", object.height());
    }

    static FrameObject readObject(JsonNode json) {
        return new FrameObject(
                json.path("label").asText(),
                number(json, "confidence").floatValue(),
                number(json, "x").floatValue(),
                number(json, "y").floatValue(),
                number(json, "width").floatValue(),
                number(json, "height").floatValue());
    }

    static ObjectNode write(int index, PixelRequest request) {
        ObjectNode json = MessageChannel.message("image")
                .put("index", index)
                .put("size", request.size())
                .put("order", request.bgr() ? "bgr" : "rgb");
        PixelRequest.Region region = request.region();
        if (region != null) {
            json.putArray("region")
                    .add(region.x())
                    .add(region.y())
                    .add(region.width())
                    .add(region.height());
        }
        return json;
    }

    static PixelRequest readPixelRequest(JsonNode json) {
        JsonNode box = json.path("region");
        checkArgument(!json.hasNonNull("region") || box.size() == 4, "a region is a list of x, y, width and height");
        PixelRequest.Region region = box.isEmpty()
                ? null
                : new PixelRequest.Region(
                        box.path(0).asInt(),
                        box.path(1).asInt(),
                        box.path(2).asInt(),
                        box.path(3).asInt());
        return new PixelRequest(
                json.path("size").asInt(), region, json.path("order").asText().equals("bgr"));
    }

    static ArrayNode write(List<GranuleFile> files) {
        ArrayNode json = FilterValues.JSON.createArrayNode();
        files.forEach(file -> json.addObject()
                .put("name", file.name())
                .put("path", file.path().toString()));
        return json;
    }

    static List<GranuleFile> readFiles(JsonNode json) {
        return json.valueStream()
                .map(file -> new GranuleFile(
                        file.path("name").asText(), Path.of(file.path("path").asText())))
                .toList();
    }

    static ObjectNode failure(String type, String message) {
        return MessageChannel.message(type).put("message", message);
    }

    static JsonNode number(JsonNode json, String key) {
        checkArgument(
                json.path(key).isNumber(), "a message %s needs a number under %s", MessageChannel.typeOf(json), key);
        return json.path(key);
    }

    private static Map<String, ColumnType> types(JsonNode json) {
        checkArgument(
                json.isObject() || json.isMissingNode() || json.isNull(),
                "columns and rows must be JSON objects of names and types");
        Map<String, ColumnType> types = new LinkedHashMap<>();
        json.forEachEntry(
                (name, type) -> types.put(name, oneOf(ColumnType.values(), String::valueOf, type.asText(), "type")));
        return types;
    }

    private static <T> T oneOf(T[] all, Function<T, String> spelling, String name, String what) {
        return Stream.of(all)
                .filter(each -> spelling.apply(each).equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("it declares the " + what + " \"" + name
                        + "\", which is none of " + Stream.of(all).map(spelling).toList()));
    }

    private static String nameOf(Trait trait) {
        return Ascii.toLowerCase(trait.name());
    }
}
