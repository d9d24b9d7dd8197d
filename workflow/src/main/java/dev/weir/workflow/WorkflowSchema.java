package dev.weir.workflow;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.TreeMap;

/** Writes the JSON Schema that {@code weir init} gives to editors. The loader checks more, such as units. */
public final class WorkflowSchema {
    private static final ObjectMapper JSON = new ObjectMapper();

    private WorkflowSchema() {}

    public static String json() {
        ObjectNode schema = JSON.createObjectNode()
                .put("$schema", "http://json-schema.org/draft-07/schema#")
                .put("title", "Weir workflow");
        schema.setAll(section("", true));
        DefaultPrettyPrinter layout = new DefaultPrettyPrinter(
                        Separators.createDefaultInstance().withObjectFieldValueSpacing(Separators.Spacing.AFTER))
                .withObjectIndenter(new DefaultIndenter("  ", "\n"));
        try {
            return JSON.writer(layout).writeValueAsString(schema) + "\n";
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static ObjectNode section(String path, boolean required) {
        ObjectNode schema = typed("object", required).put("additionalProperties", false);
        List<WorkflowKey> keys = WorkflowKeys.within(path);
        keys.stream()
                .filter(WorkflowKey::required)
                .forEach(key -> schema.withArrayProperty("required").add(key.name()));
        ObjectNode properties = schema.putObject("properties");
        for (WorkflowKey key : keys) {
            properties.set(
                    key.name(),
                    key instanceof WorkflowKey.Group group ? group(group) : setting((WorkflowKey.Setting<?>) key));
        }
        return schema;
    }

    private static ObjectNode group(WorkflowKey.Group key) {
        ObjectNode shape =
                switch (key.shape()) {
                    case SECTION -> section(key.inside(), key.required());
                    case SECTION_OR_NONE -> orNone(section(key.inside(), key.required()));
                    case LIST ->
                        typed("array", key.required()).put("minItems", 1).set("items", section(key.inside(), true));
                    case LIST_OR_EMPTY -> typed("array", key.required()).set("items", section(key.inside(), true));
                    case NAMED ->
                        typed("object", key.required()).set("additionalProperties", section(key.inside(), false));
                    case NAMED_OR_NONE ->
                        typed("object", key.required())
                                .set("additionalProperties", orNone(section(key.inside(), true)));
                    case VALUES -> {
                        ObjectNode list = JSON.createObjectNode();
                        list.putArray("type").add("array").add("string").add("null");
                        yield list.set("items", kind(ValueType.TEXT));
                    }
                    case OPTIONS -> typed("object", key.required());
                    case PROPERTIES ->
                        typed("object", key.required()).set("additionalProperties", kind(ValueType.TEXT));
                };
        return JSON.createObjectNode().put("description", key.description()).setAll(shape);
    }

    private static ObjectNode orNone(ObjectNode section) {
        ObjectNode schema = JSON.createObjectNode();
        schema.putArray("anyOf").add(section).addObject().put("const", "none");
        return schema;
    }

    private static ObjectNode setting(WorkflowKey.Setting<?> key) {
        ObjectNode schema = JSON.createObjectNode().put("description", key.description());
        schema.setAll(kind(key.kind()));
        String fallback = key.fallback();
        if (fallback == null) {
            return schema;
        }
        return schema.has("minimum")
                ? schema.put("default", new BigDecimal(fallback))
                : schema.put("default", fallback);
    }

    private static ObjectNode kind(ValueType<?> kind) {
        return JSON.valueToTree(new TreeMap<>(kind.schema()));
    }

    /** An optional group may be null, as it is when all its lines are commented out. */
    private static ObjectNode typed(String type, boolean required) {
        return JSON.createObjectNode().set("type", JSON.valueToTree(required ? type : List.of(type, "null")));
    }
}
