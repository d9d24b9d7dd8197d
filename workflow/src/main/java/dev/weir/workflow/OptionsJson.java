package dev.weir.workflow;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Turns a filter's options into JSON. A value without quotes that JSON would read as a number or a boolean is one. */
final class OptionsJson {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    /** A leading zero keeps a value text, since it is more often a code than an octal number. */
    private static final Pattern NUMBER =
            Pattern.compile("[-+]?((0|[1-9]\\d{0,40})(\\.\\d{0,40})?|\\.\\d{1,40})([eE][-+]?\\d{1,2})?");

    private OptionsJson() {}

    /** Keys are sorted, so that their order changes no fingerprint. {@code text} replaces a value's variables. */
    static JsonNode of(YamlValue value, Function<YamlValue.Scalar, String> text) {
        if (value instanceof YamlValue.Mapping mapping) {
            ObjectNode object = NODES.objectNode();
            new TreeMap<>(mapping.entries()).forEach((name, entry) -> object.set(name, of(entry, text)));
            return object;
        }
        if (value instanceof YamlValue.Sequence sequence) {
            return NODES.arrayNode().addAll(Lists.transform(sequence.items(), item -> of(item, text)));
        }
        if (!(value instanceof YamlValue.Scalar scalar)) {
            return NODES.nullNode();
        }
        String expanded = text.apply(scalar);
        if (scalar.plain() && expanded.matches("(?i)true|false")) {
            return NODES.booleanNode(Boolean.parseBoolean(expanded));
        }
        if (scalar.plain() && NUMBER.matcher(expanded).matches()) {
            return expanded.matches("[-+]?\\d+")
                    ? NODES.numberNode(new java.math.BigInteger(expanded))
                    : NODES.numberNode(Double.parseDouble(expanded));
        }
        return NODES.textNode(expanded);
    }
}
