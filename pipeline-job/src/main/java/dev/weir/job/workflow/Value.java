package dev.weir.job.workflow;

import java.util.List;
import java.util.Map;

/** A piece of a YAML document and its line. For the value of a key, that is the key's line. */
sealed interface Value {
    int line();

    /** Nothing after the colon, or YAML's null. */
    record Empty(int line) implements Value {}

    /** Text as it was spelled: YAML's guesses at numbers and booleans play no part. */
    record Scalar(int line, String written) implements Value {}

    record Sequence(int line, List<Value> items) implements Value {}

    record Mapping(int line, Map<String, Value> entries) implements Value {}
}
