package dev.weir.workflow;

import java.util.List;
import java.util.Map;

/** A piece of a YAML document and its line. For the value of a key, that is the key's line. */
sealed interface YamlValue {
    int line();

    /** Nothing after the colon, or YAML's null. */
    record Empty(int line) implements YamlValue {}

    /**
     * Text as it was spelled: YAML's guesses at numbers and booleans play no part.
     *
     * @param plain whether it has no quotes
     */
    record Scalar(int line, String written, boolean plain) implements YamlValue {}

    record Sequence(int line, List<YamlValue> items) implements YamlValue {}

    record Mapping(int line, Map<String, YamlValue> entries) implements YamlValue {}
}
